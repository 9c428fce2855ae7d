// The panels around the stage: the seats, the alert, the live table and the moves.

import { send } from "./api.js";
import { button, byId, el, redraw } from "./dom.js";
import { cardButtons, correctMove, countCards, sentence } from "./sheets.js";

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

const TITLES = { suspicion: "Cheating?", foul: "Foul", question: "Which card?" };

function answers(state, alert) {
  const labels = {
    caught: "Caught",
    innocent: alert.kind === "foul" ? "Innocent: let it stand" : "Innocent",
    "take-back": "Take it back",
    skip: "Skip",
  };
  const answer = (choice) =>
    button(labels[choice], () => send(`alerts/${alert.id}`, { answer: choice }), choice === "caught" ? "danger" : "");
  return [
    alert.kind === "question" &&
      cardButtons(state, (card) => send(`moves/${alert.id}`, { player: alert.player, verb: "plays", card })),
    el("div", { className: "choices" }, alert.answers.map(answer)),
  ];
}

export function showAlert(state) {
  const [alert, ...waiting] = state.alerts;
  const panel = Object.assign(byId("alert"), { hidden: !alert, className: alert?.kind ?? "" });
  panel.dataset.waiting = waiting.length ? `${waiting.length} more, last: ${waiting.at(-1).player}` : "";
  redraw(
    panel,
    alert ?? null,
    () =>
      alert && [
        el("h2", {}, el("small", {}, TITLES[alert.kind]), alert.player),
        el("p", {}, alert.says),
        alert.picture && el("img", { className: "evidence", src: `/api/pictures/${alert.picture}.jpg`, alt: "What the camera saw" }),
        answers(state, alert),
      ],
  );
}

export function pin(label, [x, y], [width, height]) {
  const node = el("span", { className: "pin" }, label);
  Object.assign(node.style, { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
  return node;
}

export function showLabels({ table: { camera } }) {
  redraw(byId("labels"), camera, () => Object.entries(camera.seats).map(([name, at]) => pin(name, at, camera.size)));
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
