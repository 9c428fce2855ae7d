// What the sheets about decks have in common.

import { button, choices, el, icon, openSheet } from "../lib/dom.js";
import { gameTitle } from "../lib/games.js";
import { cardName, t } from "../lib/i18n.js";

export const [BACK, LEFT_OUT] = ["back", ""];

export const kindTitle = ({ name, game }) => t(`preset.${name}`, {}, t("preset.own", { game: gameTitle(game) }));

// What stands on the card comes first, as that is what the family sees.
export function nameLabel(card, printed) {
  if (card === BACK || card === LEFT_OUT) return t(card ? "teach.back" : "teach.skip");
  const words = (printed[card] ?? []).map((it) => t(`printed.${it}`, {}, it));
  return words.length ? `${words.join(", ")} → ${cardName(card)}` : cardName(card);
}

export const thumbnail = (card, alt = "") => el("img", { className: "card", src: `/api/lesson/${card}.jpg`, alt });

// Unlike `confirmFirst`, a No leads back to the sheet that asked.
export const makeSure = ({ question, says, label, act, back }) =>
  openSheet(
    question,
    says,
    choices(button([icon("check"), label], act, "danger big"), button([icon("close"), t("cancel")], back, "big")),
  );
