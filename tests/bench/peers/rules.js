// Spore Field for the peers: two seats, 70% domination. A board is plain data, so that either can store it.
const EMPTY = -1;
const BARREN = -2;
const adjacency = [];

function adjacent(size) {
  adjacency[size] ??= Array.from({ length: size * size }, (_, cell) => {
    const row = Math.floor(cell / size);
    const col = cell % size;
    const left = col - 1 + (row % 2);
    const beside = [col - 1, col + 1].map((c) => [row, c]);
    const aboveAndBelow = [row - 1, row + 1].flatMap((r) => [left, left + 1].map((c) => [r, c]));
    const onBoard = (n) => n >= 0 && n < size;
    return [...beside, ...aboveAndBelow].filter((at) => at.every(onBoard)).map(([r, c]) => r * size + c);
  });
  return adjacency[size];
}

export function emptyBoard(size = 12) {
  const layer = (value) => Array(size * size).fill(value);
  return { size, turn: 1, owner: layer(EMPTY), nutrient: layer(0), born: layer(0) };
}

export function isLegal({ owner }, seat, { place, sacrifice }) {
  if (place === null) return sacrifice.length === 0;
  const distinct = sacrifice.length < 2 || new Set(sacrifice).size === sacrifice.length;
  return owner[place] === EMPTY && distinct && sacrifice.every((cell) => owner[cell] === seat);
}

const closed = new Uint8Array(1024);
const rings = new Uint8Array(1024);
const claimantAt = new Uint16Array(1024);

function setCell(board, cell, owner, nutrient) {
  board.owner[cell] = owner;
  board.nutrient[cell] = nutrient;
  board.born[cell] = nutrient ? board.turn : 0;
}

function placeSpores(board, moves) {
  for (const { sacrifice } of moves) {
    for (const cell of sacrifice) {
      setCell(board, cell, EMPTY, 0);
      closed[cell] = 1;
    }
  }
  moves.forEach(({ place, sacrifice }, seat) => {
    const rival = moves[1 - seat];
    const lead = rival.place === place ? sacrifice.length - rival.sacrifice.length : 1;
    if (place === null || lead < 0) return;
    if (lead === 0) setCell(board, place, BARREN, 0);
    else setCell(board, place, seat, 3 + sacrifice.length);
    rings[place] = Math.floor((Math.sqrt(9 + 12 * sacrifice.length) - 3) / 6);
  });
}

/** Gives `target` to the best of its neighbours that claim at `level`. True if the new cell surges on. */
function settle(board, target, level, neighbours) {
  let [age0, age1, count0, count1, rings0, rings1] = [0, 0, 0, 0, 0, 0];
  for (const cell of neighbours) {
    if (claimantAt[cell] !== level) continue;
    const age = board.turn + 1 - board.born[cell];
    if (board.owner[cell] === 0) {
      count0++;
      age0 = Math.max(age0, age);
      rings0 = Math.max(rings0, rings[cell]);
    } else {
      count1++;
      age1 = Math.max(age1, age);
      rings1 = Math.max(rings1, rings[cell]);
    }
  }
  const lead = age0 - age1 || count0 - count1;
  if (lead === 0) {
    board.owner[target] = BARREN;
    return false;
  }
  setCell(board, target, lead > 0 ? 0 : 1, Math.max(1, level - 1));
  const surge = lead > 0 ? rings0 : rings1;
  rings[target] = Math.max(0, surge - 1);
  return surge > 0;
}

function spread(board) {
  const { owner, nutrient } = board;
  const around = adjacent(board.size);
  const steps = [];
  let waiting = [];
  for (let cell = 0; cell < owner.length; cell++) if (owner[cell] >= 0) waiting.push(cell);
  while (waiting.length) {
    let level = 0;
    for (const cell of waiting) if (nutrient[cell] > level) level = nutrient[cell];
    const later = [];
    const targets = [];
    for (const cell of waiting) {
      if (nutrient[cell] < level) {
        later.push(cell);
        continue;
      }
      claimantAt[cell] = level;
      for (const next of around[cell]) {
        if (owner[next] !== EMPTY || closed[next]) continue;
        closed[next] = 1;
        targets.push(next);
      }
    }
    targets.sort((a, b) => a - b);
    for (const target of targets) if (settle(board, target, level, around[target])) later.push(target);
    for (const cell of waiting) claimantAt[cell] = 0;
    if (targets.length) steps.push({ nutrient: level, claims: targets.map((cell) => [cell, owner[cell]]) });
    waiting = later;
  }
  return steps;
}

/** Changes `board` in place. */
export function playTurn(board, moves, domination = 70) {
  const { owner, nutrient } = board;
  closed.fill(0, 0, owner.length);
  rings.fill(0, 0, owner.length);
  placeSpores(board, moves);
  const steps = spread(board);
  const counts = [0, 0];
  let full = true;
  for (let cell = 0; cell < owner.length; cell++) {
    if (owner[cell] >= 0) counts[owner[cell]]++;
    else if (owner[cell] === EMPTY && !closed[cell]) full = false;
    if (nutrient[cell] > 1) nutrient[cell]--;
  }
  const dominated = 100 * Math.max(...counts) >= domination * owner.length;
  const over = dominated || full || board.turn === 2 * board.size;
  board.turn++;
  return { moves, steps, counts, over };
}

const SACRIFICES = [0, 0, 0, 0, 1, 2, 5, 6, 7, 17, 18, 36];

/** One move in 25 is a pass. The sacrifices straddle each surge's price; one too dear is dropped. */
export function randomMove(owner, seat) {
  const below = (n) => Math.floor(Math.random() * n);
  if (below(25) === 0) return { place: null, sacrifice: [] };
  const mine = [];
  const empty = [];
  owner.forEach((holder, cell) => {
    if (holder === seat) mine.push(cell);
    if (holder === EMPTY) empty.push(cell);
  });
  const wanted = SACRIFICES[below(SACRIFICES.length)];
  const sacrifice = Array.from(
    { length: wanted > mine.length ? 0 : wanted },
    () => mine.splice(below(mine.length), 1)[0],
  );
  return { place: empty[below(empty.length)], sacrifice: sacrifice.sort((a, b) => a - b) };
}
