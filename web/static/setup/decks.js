// The sheet for printing one of our decks.

import { choice, choices, el, openSheet } from "../lib/dom.js";
import { GAMES } from "../lib/games.js";
import { language, LANGUAGES, t } from "../lib/i18n.js";

const PRINTABLE = Object.keys(GAMES).filter((game) => GAMES[game].printable);

export const showPrinting = () =>
  printing({
    game: PRINTABLE[0],
    paper: /-(US|CA)$/.test(navigator.language) ? "letter" : "a4",
    ink: "full",
    language,
  });

function printing(wanted) {
  const row = (key, values) =>
    el(
      "div",
      { className: "field" },
      el("span", {}, t(`print.${key}`)),
      choices(
        values.map((value) =>
          choice(LANGUAGES[value] ?? t(`${key}.${value}`), wanted[key] === value, () => printing({ ...wanted, [key]: value })),
        ),
      ),
    );
  const link = el(
    "a",
    {
      className: "button primary big",
      href: `/api/deck.pdf?${new URLSearchParams(wanted)}`,
      download: `${wanted.game}.pdf`,
    },
    t("print.get"),
  );
  openSheet(
    t("print"),
    row("game", PRINTABLE),
    row("paper", ["a4", "letter"]),
    row("ink", ["full", "low"]),
    row("language", Object.keys(LANGUAGES)),
    el("p", {}, t("print.says")),
    choices(link),
  );
}
