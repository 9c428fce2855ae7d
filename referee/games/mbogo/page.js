// MBOGO's part of the page: the steps of a turn, and the cards that lie open before each player.

import { cardPicture, el, icon } from "/static/lib/dom.js";
import { cardName, t } from "/static/lib/i18n.js";
import { quickMoves } from "/static/play/moves.js";

const STEPS = ["draw", "play", "discard"];
const [STEAL, RESET] = ["mbogo steal", "mbogo reset"];
const TOOLS = ["trap", "hunter", "mbogo"];
const [SAFE, MOST_SHOWN] = [4, 7];

const caughtBy = ({ captures }, player) => new Map(Object.entries(captures)).get(player) ?? [];
const caughtInWords = (caught) => t("captured.long", { cards: caught.map(cardName).join(", ") });

function herd({ animal, size }) {
  const safe = size >= SAFE;
  const cards = Array.from({ length: Math.min(size, MOST_SHOWN) }, () => cardPicture(animal, ""));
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

function openCards(state, player) {
  const own = state.herds.filter((it) => it.owner === player);
  const caught = caughtBy(state, player);
  const ariaLabel = caughtInWords(caught);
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

export default {
  progress(state) {
    const step = (it) => el("li", { ariaCurrent: it === state.step ? "step" : null }, t(`step.${it}`));
    return el("ol", { id: "steps" }, STEPS.map(step));
  },
  checklistButtons: (state) =>
    state.checklist.move.verb === STEAL && state.step === "discard" && quickMoves(state, ["discards"]),
  seat: openCards,
  seatData: ({ herds, captures }) => [herds, captures],
  seatNotes(state, player) {
    const caught = caughtBy(state, player);
    return caught.length > 0 && el("p", {}, caughtInWords(caught));
  },
  onlyCard: (move, legal) => move.verb === "takes" && legal[0]?.card,
  cardsFor: ({ cards }, { verb }) =>
    ["herds", "adds", "captures"].includes(verb) ? cards.filter((card) => !TOOLS.includes(card)) : cards,
  owners: ({ herds }, { card }) => herds.filter((it) => it.animal === card).map((it) => it.owner),
  pictures: {
    takes: "card-in",
    herds: "herd",
    adds: "plus",
    captures: "net",
    discards: "card-out",
    [STEAL]: "hand",
    [RESET]: "swap",
  },
  asksFirst: [STEAL, RESET],
  ownerName: (player) => t("move.herd_of", { player }),
};
