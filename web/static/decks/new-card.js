// The small question about a card that the deck does not know yet. The game goes on meanwhile.

import { send } from "../lib/api.js";
import { button, byId, choices, el, icon, openSheet, redraw } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { nameLabel } from "./words.js";

function question({ id, likely, choices: fitting, names, printed }) {
  const answer = (name) => () => send(`new-cards/${id}`, { name });
  const named = (name) => button(nameLabel(name, printed), answer(name));
  const picture = () => el("img", { className: "card", src: `/api/new-cards/${id}.jpg`, alt: t("learn.picture") });
  const showAll = () =>
    openSheet(
      t("teach.which", { n: 1 }),
      el("div", { className: "copies" }, picture()),
      choices(names.map(named)),
      choices(button(t("learn.skip"), answer(null), "quiet")),
    );
  return [
    picture(),
    el("h2", {}, t(likely ? "learn.is" : "learn.which")),
    choices(
      likely ? button([icon("check"), nameLabel(likely, printed)], answer(likely), "primary") : fitting.map(named),
      button(t("teach.other"), showAll, "quiet"),
    ),
  ];
}

export function showNewCard({ new_card: card }) {
  byId("new-card").hidden = !card;
  redraw(byId("new-card"), card, () => card && question(card));
}
