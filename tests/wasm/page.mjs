// Serves the example page and plays it with the mouse: node page.mjs [SCREENSHOT]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { withTab } from "./browser.mjs";

// The page opens on instance 12 of Korf (1985), turned so that the blank ends last.
const FEWEST = 45;

async function play(send, url) {
  const evaluate = async (expression) =>
    (await send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true })).result.value;
  const find = (selector) => `document.querySelector(${JSON.stringify(selector)})`;
  const text = (selector) => evaluate(`${find(selector)}?.textContent ?? ""`);
  const nextFrame = () => evaluate("new Promise(requestAnimationFrame)");
  const choose = (name) =>
    evaluate(`[...${find("#strategy")}.options].find(({ text }) => text === "${name}").selected = true`);
  async function click(selector) {
    await evaluate("Promise.all(document.getAnimations().map(({ finished }) => finished))");
    const { x, y } = await evaluate(`${find(selector)}.getBoundingClientRect().toJSON()`);
    for (const type of ["mousePressed", "mouseReleased"]) {
      await send("Input.dispatchMouseEvent", { type, x: x + 9, y: y + 9, button: "left", clickCount: 1 });
    }
  }
  async function status(pattern) {
    for (let tries = 0; tries < 2400 && !pattern.test(await text("#status")); tries++) await sleep(50);
    assert.match(await text("#status"), pattern);
  }
  const hintOf = (moves) => new RegExp(`^Slide \\d+\\. Moves to go: ${moves}\\.$`);

  await send("Emulation.setDeviceMetricsOverride", { width: 736, height: 384, deviceScaleFactor: 1, mobile: false });
  await send("Page.navigate", { url });
  await status(/^Click a tile/);

  // Breadth-first search cannot finish, so frames and clicks get in only if it gives way.
  await choose("Breadth-first");
  await click("#hint");
  const before = await text("#expanded");
  await nextFrame();
  await nextFrame();
  assert.notEqual(await text("#expanded"), before);
  assert.equal(await text("#status"), "Searching…");
  await click("#stop");
  const stoppedAt = await text("#expanded");
  await nextFrame();
  await nextFrame();
  assert.equal(await text("#expanded"), stoppedAt);

  await click("#hint");
  await status(/^Out of memory/);

  // Each hint that is taken leaves one move fewer.
  for (const [taken, strategy] of ["IDA*", "Anytime", "A*"].entries()) {
    await choose(strategy);
    await click("#hint");
    await status(hintOf(FEWEST - taken));
    assert.equal(await text("#best"), `${FEWEST - taken}`);
    if (taken === 0 && process.argv[2]) {
      writeFileSync(process.argv[2], (await send("Page.captureScreenshot")).data, "base64");
    }
    await click(".hinted");
    await status(/^Click a tile/);
  }

  await click("#solve");
  await status(/^Solved\.$/);
  assert.equal(await evaluate(`document.querySelectorAll(".home").length`), 15);
  await click("#shuffle");
  await status(/^Click a tile/);
  console.log("ok the page");
}

const serve = fileURLToPath(new URL("../../examples/web/serve", import.meta.url));
const server = spawn(serve, ["0"], { stdio: ["ignore", "pipe", "inherit"] });
try {
  const { value: greeting } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  const url = greeting?.match(/http:[\d./:]+/)?.[0];
  assert.ok(url, "the page was not served");
  await withTab((send) => play(send, url));
} finally {
  server.kill();
}
