const [SEARCHING, SOLVED, OUT_OF_MEMORY] = [0, 1, 2];
/** From the blank to the tile that each key slides. */
const ARROWS = { ArrowUp: 4, ArrowLeft: 1, ArrowRight: -1, ArrowDown: -4 };
/** Few enough that IDA* undoes a shuffle within seconds. */
const SHUFFLE_MOVES = 50;
const GOAL = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0];

const $ = (id) => document.getElementById(id);
const show = (id, text) => ($(id).textContent = text);
const nextFrame = () => new Promise(requestAnimationFrame);
const placeOf = (cell) => `row ${(cell >> 2) + 1}, column ${(cell % 4) + 1}`;

/** The tile in each cell, with 0 for the blank. */
let cells = [1, 3, 5, 6, 0, 13, 14, 9, 11, 4, 8, 12, 10, 7, 15, 2];
/** The best moves that are known from this board, as steps of the blank. */
let solution = [];
/** Whether no solution is shorter. */
let isProved = false;
/** The search or playback under way, which goes on only while it is the one named here. */
let task = null;
/** While the list of strategies has the focus: "list" as the visitor steps through it, then "board". */
let arrowsGoTo = null;

const page = {
  now: () => performance.now(),
  solution_move: (offset) => solution.push(offset),
  progress(expanded, bytes, seconds, lowerBound, best) {
    show("expanded", expanded.toLocaleString("en"));
    show("memory", `${(bytes / 2 ** 20).toFixed(1)} MiB`);
    show("time", `${seconds.toFixed(2)} s`);
    show("bound", lowerBound);
    show("best", best < 0 ? "–" : best);
    isProved = best === lowerBound;
  },
};
const solver = await load("fifteen.wasm");

async function load(name) {
  try {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return (await WebAssembly.instantiate(await response.arrayBuffer(), { page })).instance.exports;
  } catch ({ message }) {
    throw new Error(`${name} did not load (${message}). examples/web/serve builds it.`);
  }
}

/** Searches a slice in each frame, and calls `onSolved` if it gets to the end. */
async function search(onSolved) {
  solution = [];
  const mine = setTask({ onSolved }, "Searching…");
  solver.begin(cells.reduceRight((bits, tile) => (bits << 4n) | BigInt(tile), 0n), $("strategy").value);
  let status;
  while ((status = solver.step()) === SEARCHING) {
    await nextFrame();
    if (task !== mine) return;
  }
  solver.send_best();
  const limit = `${solver.memory_limit() / 2 ** 20} MiB`;
  if (status === OUT_OF_MEMORY) offerBest(`Out of memory: this page's limit is ${limit}. IDA* needs far less.`);
  else if (status !== SOLVED) offerBest("No solution.");
  else if (solution.length === 0) rest();
  else onSolved();
}

function showHint() {
  const tile = cells[cells.indexOf(0) + solution[0]];
  setTask(null, `Slide ${tile}. Moves to go: ${solution.length}.`, tile);
}

async function play() {
  const kind = isProved ? "the shortest solution" : "a solution that may not be the shortest";
  const mine = setTask({}, `Playing ${kind}. Moves: ${solution.length}.`);
  while (solution.length > 0) {
    slide(cells.indexOf(0) + solution.shift());
    draw();
    await new Promise((resolve) => setTimeout(resolve, 120));
    if (task !== mine) return;
  }
  rest();
}

function stop() {
  if (task.onSolved) solver.send_best();
  else clearCounters();
  if (isSolved()) rest();
  else offerBest("Stopped.");
}

function offerBest(why) {
  setTask(null, solution.length > 0 ? `${why} Moves ready to play: ${solution.length}.` : why);
}

/** The counters always belong to the strategy that is shown. */
function changeStrategy() {
  arrowsGoTo ??= "board";
  if (task?.onSolved) search(task.onSolved);
  else forget();
}

function shuffle() {
  cells = [...GOAL];
  for (let moves = 0, before = -1; moves < SHUFFLE_MOVES; ) {
    const [blank, cell] = [cells.indexOf(0), Math.floor(Math.random() * 16)];
    if (cell !== before && slide(cell)) [moves, before] = [moves + 1, blank];
  }
  forget();
}

function pressKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || !(event.key in ARROWS)) return;
  if (event.target === $("strategy")) {
    arrowsGoTo ??= "list";
    if (arrowsGoTo === "list") return;
  }
  event.preventDefault();
  slideByHand(cells.indexOf(0) + ARROWS[event.key]);
}

function slideByHand(cell) {
  const [tile, blank] = [cells[cell], cells.indexOf(0)];
  if (!slide(cell)) return;
  show("spoken", `${tile} is now in ${placeOf(blank)}.`);
  forget();
}

/** Moves the tile in `cell`, if there is one and the blank is beside it. */
function slide(cell) {
  const blank = cells.indexOf(0);
  const distance = Math.abs((cell % 4) - (blank % 4)) + Math.abs((cell >> 2) - (blank >> 2));
  const isBeside = cell in cells && distance === 1;
  if (isBeside) [cells[blank], cells[cell]] = [cells[cell], 0];
  return isBeside;
}

/** Drops all that the last search found, which no longer applies. */
function forget() {
  solution = [];
  clearCounters();
  rest();
}

function clearCounters() {
  for (const counter of document.querySelectorAll("dd")) counter.textContent = "–";
}

function isSolved() {
  return cells.every((tile, cell) => tile === GOAL[cell]);
}

function rest() {
  setTask(null, isSolved() ? "Solved." : "Click a tile beside the gap to slide it, or use the arrow keys.");
}

function setTask(next, message, hinted) {
  const focused = document.activeElement;
  $("stop").disabled = !next;
  $("play").disabled = !!next || solution.length === 0;
  // A disabled button cannot keep the focus, so the next useful one takes it.
  if (focused.disabled) ["stop", "play", "solve"].map($).find((button) => !button.disabled).focus();
  show("status", message);
  draw(hinted);
  return (task = next);
}

function draw(hinted) {
  for (let tile = 1; tile < 16; tile++) {
    const [button, cell] = [$("board").children[tile - 1], cells.indexOf(tile)];
    button.style.translate = `${(cell % 4) * 100}% ${(cell >> 2) * 100}%`;
    button.className = tile === hinted ? "hinted" : tile === GOAL[cell] ? "home" : "";
    button.setAttribute("aria-label", `${tile}, ${placeOf(cell)}`);
  }
  $("board").setAttribute("aria-label", `Board, with the gap in ${placeOf(cells.indexOf(0))}`);
}

for (let tile = 1; tile < 16; tile++) {
  const onclick = () => slideByHand(cells.indexOf(tile));
  $("board").append(Object.assign(document.createElement("button"), { textContent: tile, onclick }));
}
const actions = { hint: () => search(showHint), solve: () => search(play), stop, play, shuffle };
for (const [id, action] of Object.entries(actions)) $(id).onclick = action;
$("strategy").onchange = changeStrategy;
$("strategy").onclick = () => (arrowsGoTo = "board");
$("strategy").onkeyup = ({ key }) => {
  if (key === "Enter") arrowsGoTo = "board";
};
$("strategy").onblur = () => {
  // A visit to another window leaves the focus where it is.
  if (document.activeElement !== $("strategy")) arrowsGoTo = null;
};
addEventListener("keydown", pressKey);
$("controls").disabled = false;
rest();
