// One tab of headless Chromium, driven over its DevTools pipe.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const FLAGS = `--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run
  --disable-background-networking --disable-component-update --disable-sync`.split(/\s+/);

/** Calls `work` with a function that sends the tab a DevTools command. */
export async function withTab(work) {
  const profile = await mkdtemp(join(tmpdir(), "fewest-page-"));
  const flags = [...FLAGS, `--user-data-dir=${profile}`];
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
  const browser = spawn(process.env.CHROMIUM ?? "chromium", flags, { stdio });
  const exited = once(browser, "exit");

  const waiting = [];
  let unread = "";
  browser.stdio[4].setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    for (const message of messages.map((json) => JSON.parse(json))) waiting[message.id]?.(message);
  });
  async function send(method, params, sessionId) {
    const reply = new Promise((resolve) => {
      const id = waiting.push(resolve) - 1;
      browser.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
    const { result, error } = await Promise.race([reply, exited.then(() => ({ error: "exited" }))]);
    if (error) throw new Error(`Chromium, at ${method}: ${JSON.stringify(error)}`);
    return result;
  }

  try {
    const { targetId } = await send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
    await work((method, params) => send(method, params, sessionId));
  } finally {
    browser.kill();
    await exited;
    // Chromium's children may still be writing there. Unlike `rmSync`, each retry lists the files anew.
    await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  }
}
