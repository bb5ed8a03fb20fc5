// Runs each check of a module in an instance of its own: node run.mjs MODULE [--clock]
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";

// 128 MiB in pages of 64 KiB, so that a check can use it all up.
setFlagsFromString("--wasm-max-mem-pages=2048");

const [path, flag] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(path));
const imported = WebAssembly.Module.imports(module).map(({ name }) => name);
assert.deepEqual(imported, flag === "--clock" ? ["milliseconds"] : []);

const names = WebAssembly.Module.exports(module).map(({ name }) => name);
const checks = names.filter((name) => name.startsWith("check_"));
assert.notEqual(checks.length, 0);

for (const check of checks) {
  // Each reading is a millisecond later, so no check depends on the machine's speed.
  let now = 0;
  const { exports } = new WebAssembly.Instance(module, { host: { milliseconds: () => now++ } });
  try {
    exports.keep_panics();
    exports[check]();
    console.log(`ok ${check}`);
  } catch (trap) {
    // The trap comes first: after a stack overflow, the instance cannot even give its message.
    console.error(`FAILED ${check}: ${trap.stack}`);
    const bytes = new Uint8Array(exports.memory.buffer, exports.panic_message() >>> 0);
    console.error(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
    process.exitCode = 1;
  }
}
