// The large panel: the deal, the piles and the turn, a chore, or the winner.

import { ask, send } from "./api.js";
import { button, byId, cardPicture, count, el, redraw } from "./dom.js";
import { enterMove, pickCard, showAfterwards } from "./sheets.js";

const pickStarter = (state) => pickCard(state, "Which card is the starter?", (starter) => send("start", { starter }));

const pile = (face, caption) => el("figure", { className: "pile" }, face, el("figcaption", {}, caption));
const gap = (text) => el("span", { className: "card gap" }, text);

// After a crash or a closed lid, the game that was going on is one tap away.
function unfinishedGame() {
  const offer = el("span");
  ask("games").then(
    ([last]) => {
      if (!last || last.over || !last.fits) return;
      const label = `Go on with the last game (${count(last.moves, "move")})`;
      offer.append(button(label, () => send(`games/${last.game}/resume`)));
    },
    () => {},
  );
  return offer;
}

function dealing(state) {
  const start = () => (state.starter ? send("start") : pickStarter(state));
  return [
    el("h1", {}, "Dealing"),
    el(
      "div",
      { className: "piles" },
      el(
        "ol",
        { className: "steps" },
        el("li", {}, "Shuffle, and give each player ", el("b", {}, count(state.deal, "card")), "."),
        el("li", {}, "Turn one card up as the starter."),
        state.draw > 0 && el("li", {}, `The other ${count(state.draw, "card")}: the draw pile, face down.`),
        el("li", {}, el("b", {}, state.turn), " starts."),
      ),
      pile(state.starter ? cardPicture(state.starter) : gap("?"), state.starter ? "Starter" : "No starter seen yet"),
    ),
    el("div", { className: "choices" }, button("Start", start, "primary big"), unfinishedGame()),
  ];
}

function mayBePlayed(state) {
  if (state.owing.includes(state.turn)) return "Cockroach! Draw one card first.";
  if (state.lowest === null) return "Any card may be played";
  return `Play ${state.lowest} or higher, or a creature`;
}

function playing(state) {
  const top = state.top ? cardPicture(state.top) : gap(state.discard ? "?" : "empty");
  const fresh = state.moves.length === 0;
  return [
    el("h1", {}, el("bdi", {}, state.turn), "’s turn"),
    el("p", { id: "direction" }, state.clockwise ? "↻ Clockwise" : "↺ Anticlockwise"),
    state.chore && el("p", { id: "chore" }, el("span", {}, state.chore), button("Done", () => send("done"), "primary")),
    el(
      "div",
      { className: "piles" },
      pile(state.draw ? cardPicture("back") : gap("empty"), `Draw pile: ${state.draw}`),
      el("div", { id: "top" }, pile(top, `Discard pile: ${state.discard}`)),
      el(
        "div",
        { id: "playable" },
        el("h2", {}, mayBePlayed(state)),
        el("div", { className: "minis" }, state.cards.filter((card) => state.playable.includes(card)).map(cardPicture)),
        !state.draw && state.discard > 1 && el("p", {}, "To draw, first shuffle the cards under the top one."),
      ),
    ),
    el(
      "div",
      { className: "choices" },
      button("Enter a move", () => enterMove(state, state.turn)),
      fresh && [button("Change the starter", () => pickStarter(state)), unfinishedGame()],
    ),
  ];
}

function ending(state) {
  const waiting = state.alerts.length > 0;
  const label = state.winner ? `${state.winner} wins` : "End the game";
  return [
    el("h1", {}, state.winner ? `${state.winner} is out of cards` : "Everyone else has left"),
    el("p", {}, waiting ? "Answer the open alerts first: a catch can still change this." : "Is that right?"),
    el(
      "div",
      { className: "choices" },
      Object.assign(button(label, () => send("confirm"), "primary big"), { disabled: waiting }),
      button("No, undo that", () => send("undo"), "big"),
    ),
  ];
}

const over = (state) => [
  el("div", { className: "trophy" }, ["ant", "moth", "spider"].filter((c) => state.cards.includes(c)).map(cardPicture)),
  el("h1", {}, state.winner ? `${state.winner} wins!` : "The game is over"),
  el(
    "div",
    { className: "choices" },
    button("New game", () => send("games"), "primary big"),
    state.afterwards.length > 0 && button("What the camera saw", () => showAfterwards(state), "big"),
  ),
];

export function showStage(state) {
  const { revision, camera, warnings, alerts, ...game } = state;
  byId("stage").className = state.phase;
  const waiting = state.phase === "ending" && alerts.length;
  redraw(byId("stage"), [game, waiting], () => ({ dealing, playing, ending, over })[state.phase](state));
}
