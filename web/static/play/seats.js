// The players, around the table as they sit.

import { latest, send } from "../lib/api.js";
import { button, byId, choices, confirmFirst, el, icon, name, openSheet, redraw } from "../lib/dom.js";
import { canSay, hasDeck, partIn, rulesIn } from "../lib/games.js";
import { recall } from "../lib/storage.js";
import { blindSpotsOf, cardsSeenOf } from "./blind.js";
import { seatOf } from "./live.js";
import { countCards, detailsAreShown, enterMove, forThisMoment } from "./moves.js";
import { creatureOf, person, pickLooks } from "./people.js";
import { say, t } from "../lib/i18n.js";

const SIDES = ["right", "bottom", "left", "top"];
const MORE_THAN_BOOKED = 6;

// In quarter turns, clockwise from the right. With no camera the first player sits at the bottom.
function direction(state, player) {
  const [{ players }, { camera }] = [state, state.table];
  const turned = recall("turned") ?? 0;
  if (!camera) return turned + 1 + (4 * players.indexOf(player)) / players.length;
  const [x, y] = [0, 1].map((axis) => {
    const edge = (camera.table ?? camera.rim).map((point) => point[axis]);
    const [low, high] = [Math.min(...edge), Math.max(...edge)];
    return (seatOf(state, player)[axis] - (low + high) / 2) / (high - low);
  });
  return turned + 4 + (2 * Math.atan2(y, x)) / Math.PI;
}

const rangeOf = ({ ranges }, player) => new Map(Object.entries(ranges)).get(player);

const hunchOn = ({ hunches }, player) => hunches.find((it) => it.player === player);

// What can be said at any table. None of it is a turn or a foul.
function tableTalk(state, player) {
  const tell = (verb, more) => send("moves", { player, verb, ...more });
  const offer = (verb, picture, onclick = () => tell(verb)) =>
    canSay(state, verb) && button([icon(picture), t(`seat.${verb}`)], onclick);
  const others = state.players.filter((it) => it !== player);
  const swap = (owner) => button(person(owner), () => tell("swaps with", { owner }), "big");
  const recount = (most) =>
    countCards(player, most, (count) => tell("has", { count }), choices(button(t("count.more"), () => recount(2 * most))));
  return [
    player === state.turn ? offer("reverses", "redo") : offer("is next", "play"),
    state.away?.includes(player) ? offer("comes back", "smile") : offer("steps out", "pause"),
    offer("swaps with", "swap", () => openSheet(t("seat.swaps with.whom", { player }), choices(others.map(swap)))),
    offer("has", "cards", () => recount(state.hands[player] + MORE_THAN_BOOKED)),
  ];
}

function accuse(player) {
  const act = () => send("accuse", { player });
  return latest().help === "challenge" ? confirmFirst(t("accuse.sure", { player }), t("accuse"), act)() : act();
}

function showSeat(state, player) {
  const shows = (count) => send("moves", { player, verb: "shows", count });
  const leave = () => send("moves", { player, verb: "leaves" });
  const [{ guarded }, part, counted] = [rulesIn(state), partIn(state), hasDeck(state.table.game)];
  const most = (rangeOf(latest(), player)?.[1] ?? state.hands[player]) + (guarded ? 0 : MORE_THAN_BOOKED);
  const asks = t(part.leaveQuestion ?? "seat.leave.sure", { player });
  openSheet(
    [creatureOf(player), " ", player],
    hunchOn(latest(), player) && el("p", {}, say(hunchOn(latest(), player).says_ids)),
    blindSpotsOf(latest(), player),
    cardsSeenOf(latest(), player),
    part.seatNotes?.(state, player),
    choices(
      counted && guarded && button([icon("star"), t("seat.out")], () => shows(0), "primary big"),
      counted && button([icon("cards"), t("seat.count")], () => countCards(player, most, shows), "big"),
      button([icon("plus"), t("move.enter")], () => enterMove(state, player), "big"),
    ),
    choices(
      tableTalk(state, player),
      button([creatureOf(player), t("seat.looks")], () => pickLooks(player)),
      button([icon("door"), t("seat.leave")], confirmFirst(asks, t("seat.leave"), leave)),
    ),
  );
  forThisMoment();
}

function seat(state, player) {
  const { hands, vanished, guard, turn, left, phase, device, wins } = state;
  const [rules, counted] = [rulesIn(state), hasDeck(state.table.game)];
  const gone = left.includes(player);
  const range = !gone && rangeOf(state, player);
  const cards = range ? t("seat.range", { n: range[0], m: range[1] }) : gone ? "–" : hands[player];
  const toPlay = player === turn && phase !== "dealing";
  const badge = (className, ...content) => el("span", { className: `tag ${className}` }, content);
  const unseen = (key) => el("span", { className: "unseen" }, t(key));
  const who = [
    creatureOf(player),
    counted && el("b", { className: `count${range ? " doubted" : ""}` }, cards),
    el(
      "span",
      { className: "who" },
      name(player),
      gone && el("small", {}, t("seat.left")),
      !gone && state.away?.includes(player) && el("small", {}, t("seat.away")),
      !gone && counted && el("small", { className: "unseen" }, t("seat.cards", { n: hands[player] })),
    ),
  ];
  const canAccuse = rules.guarded && device.guard && ["playing", "ending"].includes(phase) && !gone && player !== guard;
  return el(
    "article",
    { className: `seat${toPlay ? " turn" : ""}`, ariaLabel: player },
    phase !== "ending" && !gone
      ? button(who, () => (phase === "dealing" ? pickLooks(player) : showSeat(latest(), player)), "player")
      : el("div", { className: "player" }, who),
    el(
      "p",
      { className: "badges" },
      toPlay && badge("to-play", icon("play"), unseen("seat.turn")),
      player === guard && badge("guard", icon("shield"), t("guard")),
      vanished[player] > 0 && badge("", t("seat.vanished", { n: vanished[player] })),
      wins[player] > 0 && badge("", icon("star"), t("wins", { n: wins[player] })),
    ),
    canAccuse && button([icon("eye"), t("accuse")], () => accuse(player), "accuse"),
    partIn(state).seat?.(state, player),
    el("span", { className: "hunch", role: "img", ariaLabel: t("hunch"), hidden: true }),
    el("span", { className: "blind", role: "img", ariaLabel: t("blind.title"), hidden: true }, icon("no-camera")),
  );
}

export function showSeats(state) {
  const { players, hands, vanished, guard, turn, left, phase, wins, legal, device, table } = state;
  const own = partIn(state).seatData?.(state);
  const data = [players, hands, vanished, guard, turn, left, phase, wins, legal, device.guard, table, own];
  data.push(state.people, state.ranges, state.away, state.seats);
  redraw(byId("seats"), [data, recall("turned")], () =>
    SIDES.map((side, index) => {
      const along = (player) => (direction(state, player) + 0.5) % 4;
      const here = players.filter((player) => Math.floor(along(player)) === index).sort((a, b) => along(a) - along(b));
      return el(
        "div",
        { className: `side ${side}` },
        here.map((player) => seat(state, player)),
      );
    }),
  );
  // Apart, so that a hunch does not swap a button from under a finger.
  for (const node of byId("seats").querySelectorAll(".seat")) {
    node.querySelector(".hunch").hidden = !detailsAreShown() || !hunchOn(state, node.ariaLabel);
    node.querySelector(".blind").hidden = !blindSpotsOf(state, node.ariaLabel).length;
  }
}
