// A question of the referee's, with an answer in pictures for each thing that may have happened.

import { latest, send } from "../lib/api.js";
import { button, cardPicture, icon } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { pickCard, verbPicture } from "./moves.js";
import { person } from "./people.js";

const LOOKS = {
  yes: () => [icon("check"), t("answer.yes")],
  no: () => [icon("close"), t("answer.no")],
  card: (move) => cardPicture(move.card),
  player: (move) => person(move.player),
  owner: (move) => person(move.owner),
};

export function choicePicture({ choices }) {
  const move = choices?.find((it) => it.move)?.move;
  return move && verbPicture(latest(), move.verb);
}

export function choiceButtons(state, { id, step, place, choices, guess }) {
  const offer = ({ look, move }, choice) =>
    button(
      LOOKS[look](move),
      () => send(`alerts/${id}/choose`, { choice }),
      `choice-${look}${choice === guess ? " best-guess" : ""}`,
    );
  const read = place === "instead" && choices.find((it) => it.look === "card");
  const another = () => pickCard(state, t("alert.question"), (card) => send(`moves/${step}`, { ...read.move, card }));
  return [choices.map(offer), read && button([icon("more"), t("answer.another")], another)];
}
