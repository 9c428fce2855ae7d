// The players, around the table as they sit.

import { send } from "../lib/api.js";
import { button, byId, cardPicture, choices, confirmFirst, el, icon, name, openSheet, redraw } from "../lib/dom.js";
import { recall } from "../lib/storage.js";
import { countCards, enterMove } from "./moves.js";
import { cardName, t } from "../lib/i18n.js";

const SIDES = ["right", "bottom", "left", "top"];
const SAFE = 4;

// In quarter turns, clockwise from the right. With no camera the first player sits at the bottom.
function direction({ players, table: { camera } }, player) {
  const turned = recall("turned") ?? 0;
  if (!camera) return turned + 1 + (4 * players.indexOf(player)) / players.length;
  const [x, y] = [0, 1].map((axis) => {
    const edge = (camera.table ?? camera.rim).map((point) => point[axis]);
    const [low, high] = [Math.min(...edge), Math.max(...edge)];
    return (camera.seats[player][axis] - (low + high) / 2) / (high - low);
  });
  return turned + 4 + (2 * Math.atan2(y, x)) / Math.PI;
}

function herd({ animal, size }) {
  const safe = size >= SAFE;
  const cards = Array.from({ length: Math.min(size, 7) }, () => cardPicture(animal, ""));
  const label = el(
    "span",
    { className: "tag" },
    icon(safe ? "lock" : "open"),
    `${size} · ${t(safe ? "herd.safe" : "herd.open")}`,
  );
  const ariaLabel = t(safe ? "herd.safe.long" : "herd.open.long", { card: cardName(animal), n: size });
  return el(
    "div",
    { className: `herd${safe ? " safe" : ""}`, role: "img", ariaLabel },
    el("div", { className: "row" }, cards),
    label,
  );
}

function openCards({ herds = [], captures = {} }, player) {
  const [own, caught] = [
    herds.filter((it) => it.owner === player),
    Object.hasOwn(captures, player) ? captures[player] : [],
  ];
  const ariaLabel = t("captured.long", { cards: caught.map(cardName).join(", ") });
  const trophies = el(
    "div",
    { className: "row" },
    caught.map((animal) => cardPicture(animal, "")),
  );
  return (
    own.length + caught.length > 0 &&
    el(
      "div",
      { className: "open-cards" },
      own.map(herd),
      caught.length > 0 &&
        el(
          "div",
          { className: "herd caught", role: "img", ariaLabel },
          trophies,
          el("span", { className: "tag" }, icon("ban"), t("captured")),
        ),
    )
  );
}

function showSeat(state, player) {
  const shows = (count) => send("moves", { player, verb: "shows", count });
  const leave = () => send("moves", { player, verb: "leaves" });
  const caught = Object.hasOwn(state.captures ?? {}, player) ? state.captures[player] : [];
  openSheet(
    player,
    caught.length > 0 && el("p", {}, t("captured.long", { cards: caught.map(cardName).join(", ") })),
    choices(
      state.rules.guarded && button(t("seat.out"), () => shows(0), "primary big"),
      button(
        t("seat.count"),
        () => countCards(player, state.hands[player] + (state.rules.guarded ? 0 : 6), shows),
        "big",
      ),
      button(t("move.enter"), () => enterMove(state, player), "big"),
      button(t("seat.leave"), confirmFirst(t("seat.leave.sure", { player }), t("seat.leave"), leave), "big"),
    ),
  );
}

function seat(state, player) {
  const { hands, vanished, guard, turn, left, phase, rules, device, wins } = state;
  const gone = left.includes(player);
  const toPlay = player === turn && phase !== "dealing";
  const badge = (className, ...content) => el("span", { className: `tag ${className}` }, content);
  const who = [
    el("b", { className: "count" }, gone ? "–" : hands[player]),
    el(
      "span",
      { className: "who" },
      name(player),
      el("small", {}, gone ? t("seat.left") : t("seat.cards", { n: hands[player] })),
    ),
  ];
  const canAccuse = rules.guarded && device.guard && ["playing", "ending"].includes(phase) && !gone && player !== guard;
  return el(
    "article",
    { className: `seat${toPlay ? " turn" : ""}`, ariaLabel: player },
    phase === "playing" && !gone
      ? button(who, () => showSeat(state, player), "player")
      : el("div", { className: "player" }, who),
    el(
      "p",
      { className: "badges" },
      toPlay && badge("to-play", icon("play"), t("seat.turn")),
      player === guard && badge("guard", icon("shield"), t("guard")),
      vanished[player] > 0 && badge("", t("seat.vanished", { n: vanished[player] })),
      wins[player] > 0 && badge("", icon("star"), t("wins", { n: wins[player] })),
    ),
    canAccuse && button([icon("eye"), t("accuse")], () => send("accuse", { player }), "accuse"),
    openCards(state, player),
  );
}

export function showSeats(state) {
  const { players, hands, vanished, guard, turn, left, phase, herds, captures, wins, legal, device, table } = state;
  const data = [
    players,
    hands,
    vanished,
    guard,
    turn,
    left,
    phase,
    herds,
    captures,
    wins,
    legal,
    device.guard,
    table,
    recall("turned"),
  ];
  redraw(byId("seats"), data, () =>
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
}
