// Joining a game that is under way: everyone's cards, the pile, and whose turn it is.

import { latest, send } from "../lib/api.js";
import { button, choice, choices, el, fill, openSheet } from "../lib/dom.js";
import { canSay } from "../lib/games.js";
import { t } from "../lib/i18n.js";
import { forThisMoment, pickCard } from "./moves.js";
import { person } from "./people.js";
import { stepper } from "./stepper.js";

export function joinGame(state) {
  const hands = new Map(state.players.map((player) => [player, state.hands[player]]));
  let [clockwise, pileWasCounted] = [true, false];
  const pile = stepper(el("b", {}, t("join.pile")), t("join.pile"), 1, () => (pileWasCounted = true), 1);
  const pileSize = pile.querySelector("output");
  // Until somebody counts the pile, it is taken to hold all that has left the hands.
  const setHand = (player) => (cards) => {
    hands.set(player, cards);
    const shed = [...hands.values()].reduce((sum, held) => sum + state.deal - held, 0);
    if (!pileWasCounted) pileSize.value = 1 + Math.max(shed, 0);
  };
  const ways = choices();
  const showWays = (chosen) => {
    clockwise = chosen;
    fill(ways, [true, false].map((way) => choice(t(way ? "clockwise" : "anticlockwise"), way === chosen, () => showWays(way))));
  };
  showWays(true);
  const begin = (turn) => () => {
    const told = { hands: Object.fromEntries(hands), pile: Number(pileSize.value), turn, clockwise };
    // The sheet closes when the game starts, so a count that is refused can be put right.
    const join = (top) => send("join", { ...told, top }, { keepsSheet: true });
    return latest().starter ? join() : pickCard(state, t("join.top"), join);
  };
  openSheet(
    t("join.title"),
    state.players.map((player) => stepper(person(player), player, hands.get(player), setHand(player), 1)),
    pile,
    canSay(state, "reverses") && ways,
    el("h3", {}, t("join.turn")),
    choices(state.players.map((player) => button(person(player), begin(player), "big"))),
  );
  forThisMoment();
}
