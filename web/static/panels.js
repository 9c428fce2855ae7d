// The panels around the stage: the seats, the live table and the moves.

import { send } from "./api.js";
import { button, byId, el, redraw } from "./dom.js";
import { correctMove, countCards, sentence } from "./sheets.js";

export function showSeats(state) {
  const { players, hands, vanished, guard, turn, left, phase } = state;
  const seat = (player) => {
    const shows = (count) => send("moves", { player, verb: "shows", count });
    const gone = left.includes(player);
    return el(
      "article",
      { className: `seat${player === turn ? " turn" : ""}` },
      el("h2", {}, player),
      el("p", { className: "count" }, gone ? "left" : [el("b", {}, hands[player]), hands[player] === 1 ? " card" : " cards"]),
      el(
        "p",
        { className: "badges" },
        player === turn && el("span", { className: "to-play" }, "To play"),
        player === guard && el("span", { className: "guard" }, "Guard"),
        vanished[player] > 0 && el("span", {}, `${vanished[player]} vanished`),
      ),
      ["playing", "ending"].includes(phase) && !gone && player !== guard && button("Accuse", () => send("accuse", { player }), "accuse"),
      phase === "playing" &&
        !gone &&
        el(
          "div",
          { className: "choices" },
          button("Count my cards", () => countCards(player, hands[player], shows)),
          button("I'm out", () => shows(0)),
        ),
    );
  };
  redraw(byId("seats"), [players, hands, vanished, guard, turn, left, phase], () => players.map(seat));
}

export function pin(label, [x, y], [width, height]) {
  const node = el("span", { className: "pin" }, label);
  Object.assign(node.style, { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
  return node;
}

export function showLabels({ table: { camera }, alerts }) {
  const spots = alerts.filter((alert) => alert.spot).map((alert) => alert.spot);
  redraw(byId("labels"), [camera, spots], () => [
    spots.map((at) => Object.assign(pin("", at, camera.size), { className: "spot" })),
    Object.entries(camera.seats).map(([name, at]) => pin(name, at, camera.size)),
  ]);
}

export function showHistory(state) {
  const row = (move) =>
    el(
      "li",
      {},
      button(
        [
          el("span", {}, sentence(move)),
          move.fouls.length > 0 && el("small", { className: "foul" }, "foul"),
          move.guessed && el("small", {}, "guess"),
        ],
        () => correctMove(state, move),
      ),
    );
  redraw(byId("history"), [state.game, state.moves], () => [
    el("h2", {}, state.moves.length ? "Moves: tap one to correct it" : "No moves yet"),
    el("ol", { reversed: true }, state.moves.map(row).reverse()),
  ]);
}
