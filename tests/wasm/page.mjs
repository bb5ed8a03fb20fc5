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

/** The browser acts on a key only if it is given the key's code. */
const KEY_CODES = { Enter: 13, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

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
    failure: (pattern) => expect("#failure", pattern),
    focused: () => evaluate("document.activeElement.id"),
    focus: (selector) => evaluate(`${find(selector)}.focus()`),
    strategy: () => evaluate(`${find("#strategy")}.selectedOptions[0].text`),
    counters: async () => (await all("dd", "(item) => item.textContent")).join(""),
    isEnabled: (selector) => evaluate(`${find(selector)}.matches(":enabled")`),
    twoFrames: () => evaluate("new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))"),
    choose: (name) =>
      evaluate(`[...${find("#strategy")}.options].find(({ text }) => text === "${name}").selected = true;
        ${find("#strategy")}.dispatchEvent(new Event("change"))`),
    async open(width = 736, height = 412) {
      await evaluate(`${find("main")}?.remove()`);
      await send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
      await send("Page.navigate", { url });
      await expect("section", /Click a tile|has failed/);
    },
    async click(selector) {
      const [{ x, y }] = await boxes(selector);
      for (const type of ["mousePressed", "mouseReleased"]) {
        await send("Input.dispatchMouseEvent", { type, x: x + 12, y: y + 12, button: "left", clickCount: 1 });
      }
    },
    async press(key) {
      const event = { key, windowsVirtualKeyCode: KEY_CODES[key], text: key === "Enter" ? "\r" : undefined };
      for (const type of ["keyDown", "keyUp"]) await send("Input.dispatchKeyEvent", { type, ...event });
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
    await status(/^Out of memory: this page's limit is 256 MiB/);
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

  async "the arrow keys slide tiles once a strategy is chosen"({ click, press, focus, strategy, cells, evaluate }) {
    await click("#strategy");
    for (const key of ["ArrowDown", "Enter"]) await press(key);
    assert.deepEqual([await strategy(), (await cells()).indexOf(0)], ["A*", 4]);
    await press("ArrowUp");
    assert.deepEqual([await strategy(), (await cells()).indexOf(0)], ["A*", 8]);

    // One who comes to the list without the mouse chooses with the arrows, until Enter.
    for (const selector of ["#hint", "#strategy"]) await focus(selector);
    for (const key of ["ArrowDown", "ArrowDown"]) await press(key);
    assert.deepEqual([await strategy(), (await cells()).indexOf(0)], ["Bidirectional", 8]);
    await press("Enter");
    if (await evaluate(`document.querySelector("select:open") !== null`)) await press("Enter");
    await press("ArrowUp");
    assert.deepEqual([await strategy(), (await cells()).indexOf(0)], ["Bidirectional", 12]);
  },

  async "the focus passes from a button that is disabled to one that is not"({ click, focus, focused, press, status }) {
    await click("#hint");
    await status(hintOf(FEWEST));
    await focus("#play");
    for (const next of ["stop", "play", "stop"]) {
      await press("Enter");
      assert.equal(await focused(), next);
    }
    await status(/^Solved\.$/);
    assert.equal(await focused(), "solve");
  },

  async "a screen reader is told where each tile is"({ send, press, cells, text }) {
    await press("ArrowLeft");
    assert.equal(await text("[aria-live]"), "13 is now in row 2, column 1.");
    const names = (await send("Accessibility.getFullAXTree")).nodes.map(({ name }) => name?.value);
    for (const [cell, tile] of (await cells()).entries()) {
      const place = `row ${Math.floor(cell / 4) + 1}, column ${(cell % 4) + 1}`;
      assert.ok(names.includes(tile ? `${tile}, ${place}` : `Board, with the gap in ${place}`), place);
    }
  },

  async "a stop after the last move leaves the board solved"({ evaluate, click, expect, status }) {
    // The pause after the last move never ends.
    await evaluate(`var later = setTimeout, moves = 0;
      setTimeout = (next) => (++moves < ${FEWEST} ? later(next) : (document.title = "played"))`);
    await click("#solve");
    await expect("title", /^played$/);
    await click("#stop");
    await status(/^Solved\.$/);
  },

  async "a small phone shows the counters, and has buttons for fingers"({ open, choose, click, status, boxes, photograph }) {
    await open(320, 568);
    await choose("Breadth-first");
    await click("#hint");
    for (const [name, message] of Object.entries({ searching: /^Searching/, "out-of-memory": /^Out of memory/ })) {
      await status(message);
      await photograph(`phone-${name}`);
      for (const { top, bottom } of await boxes("#board, #status, dd")) assert.ok(top >= 0 && bottom <= 568, name);
    }
    for (const { width, height } of await boxes("button, select")) assert.ok(width >= 44 && height >= 44);
    await open(568, 320);
    for (const { bottom } of await boxes("#board, dd")) assert.ok(bottom <= 320, "on its side");
  },

  async "everything fits a narrow screen"({ open, boxes, click, status, evaluate, photograph }) {
    for (const width of [240, 320, 360]) {
      await open(width, 680);
      await click("#hint");
      await status(hintOf(FEWEST));
      const room = await evaluate("document.documentElement.clientWidth");
      for (const { left, right } of await boxes("main *:not(option, noscript, #failure:empty)")) assert.ok(left >= 8 && right <= room - 8);
      const [board] = await boxes("#board");
      assert.equal(board.width, board.height);
      await photograph(`width-${width}`);
    }
  },

  async "a file that does not load is named"({ send, open, failure, isEnabled, photograph }) {
    await send("Network.enable");
    for (const name of ["fifteen.wasm", "page.js"]) {
      await send("Network.setBlockedURLs", { urls: [`*/${name}`] });
      await open();
      await failure(new RegExp(`${name} did not load`));
      assert.equal(await isEnabled("#solve"), false);
      await photograph(`without-${name}`);
    }
    await send("Network.setBlockedURLs", { urls: [] });
  },

  async "a failure in a search stays on show"({ evaluate, click, press, failure }) {
    await evaluate(`performance.now = () => { throw new Error("no clock") }`);
    await click("#hint");
    await failure(/^The page has failed: no clock/);
    await press("ArrowLeft");
    assert.match(await evaluate("document.body.innerText"), /The page has failed: no clock/);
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
