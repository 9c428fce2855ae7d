// The set-up so far. It is kept in this browser, so that a reload loses nothing.

import { gamesWithDecks, hasDeck, hasPiles } from "../lib/games.js";
import { keep, recall } from "../lib/storage.js";
import { nearestInOrder } from "./seating.js";
import { bearing, evenSeats, freeSeat, onEdge } from "./shapes.js";

const PILES_APART = 0.12;

export const draft = recall("setup") ?? {};

export const save = (change = {}) => keep("setup", Object.assign(draft, change));

const shares =
  ([width, height]) =>
  ([x, y]) => [x / width, y / height];

function takeView({ size, table, rim, discard, draw }) {
  const share = shares(size);
  const outline = (table ?? rim).map(share);
  const [x, y] = [0, 1].map((axis) => outline.reduce((sum, point) => sum + point[axis], 0) / outline.length);
  // A table with no piles gets them in its middle, until a game needs them and they are looked for.
  save({
    size,
    outline,
    discard: discard ? share(discard) : [x + PILES_APART / 2, y],
    draw: draw ? share(draw) : [x - PILES_APART / 2, y],
    pilesGuessed: !discard,
  });
}

// A game with no deck has nothing more to choose, so the set-up can end with its players.
export const isQuick = () => Boolean(draft.quick) && !hasDeck(draft.game);

export const showsPiles = () => !isQuick() || hasPiles(draft.game);

export function takeProposal(proposal) {
  takeView(proposal);
  const sitting = proposal.seats.map(shares(proposal.size));
  const players = draft.players.filter((player) => player.at);
  nearestInOrder(draft.outline, players.map((it) => it.at), sitting)?.forEach((at, index) => (players[index].at = at));
  save({ found: proposal.found, sitting });
}

// With `viewChanged`, the table's marks are of no use any more, and new ones are proposed.
export function begin(table, cameraWas, viewChanged = false) {
  for (const key of Object.keys(draft)) delete draft[key];
  const {
    game = gamesWithDecks[0],
    deck = game,
    players = [],
    guard,
    house = {},
    help = "full",
    sensitivity,
    camera,
  } = table ?? {};
  const seat = (name) => ({ name, was: name, at: camera && shares(camera.size)(camera.seats[name]) });
  save({
    open: true,
    step: "camera",
    game,
    quick: !hasDeck(game),
    deck,
    guard,
    guardWatches: Boolean(guard) && !players.includes(guard),
    first: players[0],
    house,
    listed: Object.keys(house),
    help,
    sensitivity,
    cameraWas,
    tableWas: table,
    viewChanged,
    players: players.map(seat),
    byTaps: Boolean(table) && !camera,
  });
  if (camera) takeView(camera);
  save({ outlineWas: String(draft.outline), ...(viewChanged && { outline: null }) });
}

// Another name in an old row, which can be a correction or a newcomer. Two who swap seats are neither.
export function isRenamed({ name, was }) {
  const others = draft.players.some((it) => tidy(it.name) === was || it.was === tidy(name));
  return Boolean(was && tidy(name)) && !others && !draft.video;
}

export const corrections = () =>
  Object.fromEntries(draft.players.filter((it) => isRenamed(it) && it.same).map((it) => [it.was, tidy(it.name)]));

// The laptop has this table now, as the practice needs it. `firstNames` lets Cancel correct the names back.
export function tableIsLaid() {
  const firstNames = new Map(draft.firstNames);
  for (const [was, name] of Object.entries(corrections())) {
    firstNames.set(name, firstNames.get(was) ?? was);
    firstNames.delete(was);
  }
  const players = draft.players.map(({ name, at }) => ({ name, at, was: tidy(name) }));
  save({ laid: true, firstNames: [...firstNames], players });
}

// A video is likely to be of the usual players, but not from the usual place.
export const beginVideo = (table) => setUpVideo(table && { ...table, camera: undefined });

export function setUpVideo(table) {
  const { video, before } = draft;
  const waiting = video ? before : { ...draft };
  begin(table);
  save({ video: true, before: waiting, step: "video", byTaps: false, stays: true });
}

// Back to the set-up that the video interrupted, if there was one.
export function leaveVideo() {
  const { before } = draft;
  for (const key of Object.keys(draft)) delete draft[key];
  save(before);
}

// Another game, as it was when it was last chosen: in this set-up, or else as `last` has it.
export function switchGame(game, last = {}) {
  const { deck, house, guard, guardWatches } = draft;
  const chosen = { ...draft.chosen, [draft.game]: { deck, house, guard, guardWatches } };
  return { chosen, game, wanted: null, deck: game, house: {}, ...last, ...chosen[game] };
}

// The guard's role and the deal stay with a player whose name is corrected.
export function rename(player, name) {
  const others = draft.players.filter((it) => it !== player).map((it) => tidy(it.name));
  for (const role of ["guard", "first"])
    if (draft[role] === tidy(player.name) && (!draft[role] || !others.includes(draft[role]))) draft[role] = tidy(name);
  player.name = name;
  save();
}

export const tidy = (name) => name.replace(/\ufeff/g, "").trim().replace(/\s+/g, " ").normalize();

// Those with a name, each at their own seat or else at a proposed one.
export function seated() {
  const players = draft.players.filter((player) => tidy(player.name));
  if (draft.byTaps || !draft.outline) return players.map((player) => ({ player, name: tidy(player.name) }));
  const proposed = draft.sitting?.length === players.length ? draft.sitting : evenSeats(draft.outline, players.length);
  const taken = players.filter((player) => player.at).map((player) => player.at);
  const anySeated = taken.length > 0;
  const seat = (player, index) => {
    if (player.at && String(draft.outline) === draft.outlineWas) return player.at;
    if (player.at || !anySeated) return onEdge(draft.outline, player.at ?? proposed[index], draft.size);
    taken.push(freeSeat(draft.outline, taken, draft.size));
    return taken[taken.length - 1];
  };
  return players.map((player, index) => ({ player, name: tidy(player.name), at: seat(player, index) }));
}

export function clockwise() {
  const players = seated();
  if (players[0]?.at) players.sort((a, b) => bearing(draft.outline, a.at) - bearing(draft.outline, b.at));
  const names = players.map((it) => it.name);
  const first = names.indexOf(names.includes(draft.first) ? draft.first : seated()[0]?.name);
  return [...names.slice(first), ...names.slice(0, first)];
}

// As the table file has it. Until there are names, the seats are those where people seem to sit.
export function cameraSection(seats = seated().map(({ name, at }) => [name, at])) {
  const pixels = ([x, y]) => [Math.round(x * draft.size[0]), Math.round(y * draft.size[1])];
  return {
    size: draft.size,
    [draft.outline.length > 4 ? "rim" : "table"]: draft.outline.map(pixels),
    ...(showsPiles() && { discard: pixels(draft.discard), draw: pixels(draft.draw) }),
    seats: Object.fromEntries(seats.map(([name, at]) => [name, pixels(at)])),
  };
}
