// Serves the example page and plays it with the mouse and the keys: node page.mjs [SCREENSHOT_FOLDER]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { withTab } from "./browser.mjs";

// The page opens on instance 12 of Korf (1985), turned so that the blank ends last.
const FEWEST = 45;
const GOAL = Array.from({ length: 16 }, (_, cell) => (cell + 1) % 16);

const hintOf = (moves) => new RegExp(`^Slide \\d+\\. Moves to go: ${moves}\\.$`);

/** What a visitor can do and see. */
function visitor(send, url) {
  const evaluate = async (expression) =>
    (await send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true })).result.value;
  const find = (selector) => `document.querySelector(${JSON.stringify(selector)})`;
  const all = (selector, map) => evaluate(`Array.from(document.querySelectorAll("${selector}"), ${map})`);
  const text = (selector) => evaluate(`${find(selector)}?.textContent ?? ""`);
  const settle = () => evaluate("Promise.allSettled(document.getAnimations().map(({ finished }) => finished))");
  const boxes = (selector) => settle().then(() => all(selector, "(item) => item.getBoundingClientRect().toJSON()"));
  async function expect(selector, pattern) {
    for (let tries = 0; tries < 2400 && !pattern.test(await text(selector)); tries++) await sleep(50);
    assert.match(await text(selector), pattern);
  }
  return {
    send, evaluate, text, boxes, expect,
    status: (pattern) => expect("#status", pattern),
    counters: async () => (await all("dd", "(item) => item.textContent")).join(""),
    isEnabled: (selector) => evaluate(`${find(selector)}.matches(":enabled")`),
    twoFrames: () => evaluate("new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))"),
    choose: (name) =>
      evaluate(`[...${find("#strategy")}.options].find(({ text }) => text === "${name}").selected = true;
        ${find("#strategy")}.dispatchEvent(new Event("change"))`),
    async open(width = 736, height = 392) {
      await evaluate(`${find("#status")}?.remove()`);
      await send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
      await send("Page.navigate", { url });
      await expect("#status", /^(?!Loading)./);
    },
    async click(selector) {
      const [{ x, y }] = await boxes(selector);
      for (const type of ["mousePressed", "mouseReleased"]) {
        await send("Input.dispatchMouseEvent", { type, x: x + 12, y: y + 12, button: "left", clickCount: 1 });
      }
    },
    async press(key) {
      for (const type of ["keyDown", "keyUp"]) await send("Input.dispatchKeyEvent", { type, key });
    },
    /** The tile that is drawn in each cell, with 0 for the blank. */
    async cells() {
      const [[board], cells] = [await boxes("#board"), Array(16).fill(0)];
      for (const [index, { x, y, width }] of (await boxes("#board button")).entries()) {
        cells[4 * Math.round((y - board.y) / width) + Math.round((x - board.x) / width)] = index + 1;
      }
      return cells;
    },
    async photograph(name) {
      if (!process.argv[2]) return;
      writeFileSync(join(process.argv[2], `${name}.png`), (await send("Page.captureScreenshot")).data, "base64");
    },
  };
}

const checks = {
  async "a search gives way to frames and clicks"({ choose, click, text, twoFrames, status, isEnabled }) {
    // Breadth-first search cannot finish.
    await choose("Breadth-first");
    await click("#hint");
    const before = await text("#expanded");
    await twoFrames();
    assert.notEqual(await text("#expanded"), before);
    assert.equal(await text("#status"), "Searching…");
    await click("#stop");
    const stoppedAt = await text("#expanded");
    await twoFrames();
    assert.equal(await text("#expanded"), stoppedAt);
    assert.equal(await isEnabled("#play"), false);
    await click("#hint");
    await status(/^Out of memory/);
  },

  async "each hint that is taken leaves one move fewer"({ choose, click, text, status, counters, cells, photograph }) {
    for (const [taken, strategy] of ["IDA*", "Anytime", "A*"].entries()) {
      await choose(strategy);
      await click("#hint");
      await status(hintOf(FEWEST - taken));
      assert.equal(await text("#best"), `${FEWEST - taken}`);
      if (taken === 0) await photograph("page");
      await click(".hinted");
      await status(/^Click a tile/);
      assert.match(await counters(), /^–+$/);
    }
    await click("#solve");
    await status(/^Playing the shortest/);
    await status(/^Solved\.$/);
    assert.deepEqual(await cells(), GOAL);
  },

  async "the counters belong to the strategy that is shown"({ choose, click, status, counters }) {
    await choose("Breadth-first");
    await click("#hint");
    await choose("IDA*");
    await status(hintOf(FEWEST));
    await choose("Breadth-first");
    assert.match(await counters(), /^–+$/);
  },

  async "shuffles do not add up"({ click, status, counters, cells, evaluate }) {
    await click("#hint");
    await status(hintOf(FEWEST));
    await click("#shuffle");
    assert.match(await counters(), /^–+$/);
    // With the same random numbers, a shuffle gives the same board whatever came before.
    const seed = "var seed = 1; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647";
    const shuffled = () => evaluate(seed).then(() => click("#shuffle")).then(cells);
    assert.deepEqual(await shuffled(), await shuffled());
    await click("#hint");
    await status(hintOf("([1-4]\\d|50)"));
  },

  async "a stopped search's best solution can be played"({ choose, click, status, expect, text, cells, evaluate, photograph }) {
    // A fast clock makes the slices tiny, and with no frames the search waits to be stopped.
    await evaluate(`var time = 0; performance.now = () => (time += 4);
      var frame = requestAnimationFrame;
      requestAnimationFrame = (next) => document.getElementById("best").textContent === "–" && frame(next)`);
    await choose("Anytime");
    await click("#solve");
    await expect("#best", /\d/);
    await click("#stop");
    await status(new RegExp(`^Stopped\\. Moves ready to play: ${await text("#best")}\\.$`));
    await photograph("stopped");
    await click("#play");
    await status(/^Playing a solution that may not be the shortest/);
    await evaluate(`document.getElementById("stop").click()`);
    await status(/^Stopped\. Moves ready/);
    await evaluate("var later = setTimeout; setTimeout = (next) => later(next)");
    await click("#play");
    await status(/^Solved\.$/);
    assert.deepEqual(await cells(), GOAL);
  },

  async "an arrow key slides a tile its way, but never over an edge"({ press, cells }) {
    const blanks = { Right: [4], Down: [0, 0], Left: [1, 2, 3, 3], Up: [7, 11, 15, 15] };
    for (const [arrow, expected] of Object.entries(blanks)) {
      for (const blank of expected) {
        await press(`Arrow${arrow}`);
        assert.equal((await cells()).indexOf(0), blank, arrow);
      }
    }
  },

  async "everything fits a narrow screen"({ open, boxes, click, status, evaluate, photograph }) {
    for (const width of [240, 320, 360]) {
      await open(width, 680);
      await click("#hint");
      await status(hintOf(FEWEST));
      const room = await evaluate("document.documentElement.clientWidth");
      for (const { left, right } of await boxes("main *:not(option, noscript)")) assert.ok(left >= 8 && right <= room - 8);
      const [board] = await boxes("#board");
      assert.equal(board.width, board.height);
      await photograph(`width-${width}`);
    }
  },

  async "a file that does not load is named"({ send, open, status, isEnabled, photograph }) {
    await send("Network.enable");
    for (const name of ["fifteen.wasm", "page.js"]) {
      await send("Network.setBlockedURLs", { urls: [`*/${name}`] });
      await open();
      await status(new RegExp(`${name} did not load`));
      assert.equal(await isEnabled("#solve"), false);
      await photograph(`without-${name}`);
    }
    await send("Network.setBlockedURLs", { urls: [] });
  },

  async "a failure in a search is shown"({ evaluate, click, status }) {
    await evaluate(`performance.now = () => { throw new Error("no clock") }`);
    await click("#hint");
    await status(/^The page has failed/);
  },
};

async function play(send, url) {
  const page = visitor(send, url);
  for (const [name, check] of Object.entries(checks)) {
    await page.open();
    await page.status(/^Click a tile/);
    await check(page);
    console.log(`ok ${name}`);
  }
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
