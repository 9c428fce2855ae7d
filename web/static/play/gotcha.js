// A catch, for the whole table: the replay in slow motion, what to pick up, and who gets the tablet.

import { send } from "../lib/api.js";
import { button, cardPicture, el, icon } from "../lib/dom.js";
import { say, t } from "../lib/i18n.js";
import { heading } from "./board.js";
import { creatureOf } from "./people.js";

const MOST_SHOWN = 7;

export const handover = ({ guard }) => [
  el("p", { className: "passing" }, icon("tablet"), icon("skip"), creatureOf(guard)),
  el("h1", {}, t("handover", { player: guard })),
  playOn(true),
];

const playOn = (passes) =>
  button([icon(passes ? "shield" : "play"), t(passes ? "handover.done" : "gotcha.done")], () => send("handed-over"), "primary big");

function pickUp({ player, cards }) {
  const more = cards.length - MOST_SHOWN;
  return el(
    "div",
    { className: "pick-up", role: "img", ariaLabel: t("gotcha.cards", { n: cards.length + 1, player }) },
    el("span", { className: "lost" }, cardPicture("back", "")),
    cards.length > 0 && icon("plus"),
    el("span", { className: "fan" }, cards.slice(-MOST_SHOWN).map((card) => cardPicture(card, ""))),
    more > 0 && el("b", {}, `+${more}`),
    icon("skip"),
    creatureOf(player),
  );
}

export const gotchaTitle = ({ gotcha }) => heading("gotcha", gotcha.player);

export const gotchaTasks = (state) => [
  state.cards.length > 0 && pickUp(state.gotcha),
  el(
    "div",
    { className: "tasks" },
    state.chore && el("p", { id: "chore" }, say(state.chore_ids)),
    state.handover && el("h2", {}, t("handover", { player: state.guard })),
  ),
  playOn(state.handover),
];
