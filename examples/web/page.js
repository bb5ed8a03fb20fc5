const [SEARCHING, SOLVED, OUT_OF_MEMORY] = [0, 1, 2];
const $ = (id) => document.getElementById(id);
const show = (id, text) => ($(id).textContent = text);
const nextFrame = () => new Promise(requestAnimationFrame);

/** The tile in each cell, with 0 for the blank. */
const cells = [1, 3, 5, 6, 0, 13, 14, 9, 11, 4, 8, 12, 10, 7, 15, 2];
/** The moves that the solver has found, as steps of the blank. */
let solution = [];
/** The search or playback under way, which goes on only while it is the one named here. */
let task = null;

const page = {
  now: () => performance.now(),
  solution_move: (offset) => solution.push(offset),
  progress(expanded, bytes, seconds, lowerBound, best) {
    show("expanded", expanded.toLocaleString("en"));
    show("memory", `${(bytes / 2 ** 20).toFixed(1)} MiB`);
    show("time", `${seconds.toFixed(2)} s`);
    show("bound", lowerBound);
    show("best", best < 0 ? "–" : best);
  },
};
const { instance } = await WebAssembly.instantiateStreaming(fetch("fifteen.wasm"), { page });
const solver = instance.exports;

/** Searches a slice in each frame. Says whether it found a solution, and is still wanted. */
async function search() {
  const mine = setTask({}, "Searching…");
  solution = [];
  solver.begin(cells.reduceRight((bits, tile) => (bits << 4n) | BigInt(tile), 0n), $("strategy").value);
  let status;
  while ((status = solver.step()) === SEARCHING) {
    await nextFrame();
    if (task !== mine) return false;
  }
  if (status === SOLVED) return true;
  setTask(null, status === OUT_OF_MEMORY ? "Out of memory. IDA* needs far less." : "No solution.");
  return false;
}

async function hint() {
  if (!(await search())) return;
  if (solution.length === 0) return rest();
  const tile = cells[cells.indexOf(0) + solution[0]];
  setTask(null, `Slide ${tile}. Moves to go: ${solution.length}.`, tile);
}

async function solve() {
  if (!(await search())) return;
  const mine = setTask({}, `Playing the shortest solution. Moves: ${solution.length}.`);
  for (const offset of solution) {
    slide(cells.indexOf(0) + offset);
    draw();
    await new Promise((resolve) => setTimeout(resolve, 120));
    if (task !== mine) return;
  }
  rest();
}

function shuffle() {
  for (let moves = 0; moves < 150; ) moves += slide(Math.floor(Math.random() * 16));
  rest();
}

/** Moves the tile in `cell`, if the blank is beside it. */
function slide(cell) {
  const blank = cells.indexOf(0);
  const isBeside = Math.abs((cell % 4) - (blank % 4)) + Math.abs((cell >> 2) - (blank >> 2)) === 1;
  if (isBeside) [cells[blank], cells[cell]] = [cells[cell], 0];
  return isBeside;
}

function rest() {
  const isSolved = cells.every((tile, cell) => tile === (cell + 1) % 16);
  setTask(null, isSolved ? "Solved." : "Click a tile beside the gap to slide it.");
}

function setTask(next, message, hinted) {
  $("stop").disabled = !next;
  show("status", message);
  draw(hinted);
  return (task = next);
}

function draw(hinted) {
  for (let tile = 1; tile < 16; tile++) {
    const [button, cell] = [$("board").children[tile - 1], cells.indexOf(tile)];
    button.style.translate = `${(cell % 4) * 76}px ${(cell >> 2) * 76}px`;
    button.className = tile === hinted ? "hinted" : tile === cell + 1 ? "home" : "";
  }
}

for (let tile = 1; tile < 16; tile++) {
  const onclick = () => slide(cells.indexOf(tile)) && rest();
  $("board").append(Object.assign(document.createElement("button"), { textContent: tile, onclick }));
}
for (const [id, action] of Object.entries({ hint, solve, shuffle, stop: rest })) $(id).onclick = action;
rest();
