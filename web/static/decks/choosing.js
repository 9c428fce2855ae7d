// The decks in the set-up: which one is played with, and the ways to get, edit or delete one.

import { post } from "../lib/api.js";
import { button, choice, choices, closeSheet, el, openSheet, toast } from "../lib/dom.js";
import { GAMES, gameTitle } from "../lib/games.js";
import { has, t } from "../lib/i18n.js";
import { showPrinting } from "../setup/decks.js";
import { forgetTitle, showTeaching } from "./teaching.js";
import { kindTitle, makeSure } from "./words.js";

// Also under the name that its folder had before somebody renamed it.
export const findDeck = ({ decks }, name) =>
  decks.find((it) => it.name === name) ?? decks.find((it) => it.saved_as === name);

export function deckProblem(offer, game, name) {
  const deck = findDeck(offer, name);
  return !deck?.games.includes(game) && t(deck ? "deck.unusable" : "deck.gone", { x: deck?.title ?? name });
}

const gamesOf = (deck) => deck.games.map(gameTitle).join(", ");

function showSaved(offer, game, changed) {
  const again = () => showSaved(offer, game, changed);
  const row = (deck) => {
    const act = async () => {
      closeSheet();
      forgetTitle(deck);
      await post("decks/delete", { deck: deck.name }).then(
        () => changed({ deleted: deck.name }),
        (error) => toast(error.message),
      );
    };
    const remove = () =>
      makeSure({
        question: t("deck.delete.sure", { x: deck.title }),
        says: el("p", {}, t("deck.delete.says")),
        label: t("games.delete"),
        act,
        back: again,
      });
    const edit = () => showTeaching({ kinds: offer.kinds, game, deck, saved: () => changed({}) });
    const about = [t("deck.cards", { n: deck.cards }), gamesOf(deck), deck.learning && t("deck.learning")];
    return el(
      "li",
      {},
      el("p", {}, el("b", {}, el("bdi", {}, deck.title)), el("br"), deck.damaged ? t("deck.damaged") : about.filter(Boolean).join(" · ")),
      choices(!deck.damaged && button(t("deck.edit"), edit), button(t("games.delete"), remove)),
    );
  };
  openSheet(t("deck.saved"), el("ul", { className: "games" }, offer.decks.filter((it) => it.editable).map(row)));
}

function showLearning(kinds, changed) {
  const begin = (kind) => async () => {
    closeSheet();
    await post("decks", { kind: kind.name, name: t("teach.default") }).then(
      ({ deck }) => changed({ made: deck }),
      (error) => toast(error.message),
    );
  };
  openSheet(
    t("learn"),
    el("p", {}, t("learn.says")),
    choices(kinds.map((kind) => button(kindTitle(kind), begin(kind), "big"))),
  );
}

// `pick` gets a deck, which may be for another game. `changed` gets the deck that was `made` or `deleted`.
export function deckChoice(offer, { game, deck: chosen, byTaps, video }, pick, changed) {
  const label = (deck) => [deck.ours ? t(`deck.ours.${deck.name}`, {}, t("deck.ours")) : el("bdi", {}, deck.title), ` · ${deck.cards}`];
  const own = (deck) => choice(el("span", {}, label(deck)), deck === findDeck(offer, chosen), () => pick(deck));
  const other = (deck) => button(el("span", {}, label(deck), ` · ${gamesOf(deck)}`), () => pick(deck), "quiet");
  const learnable = offer.kinds.filter((it) => it.game === game && it.learns);
  const problem = deckProblem(offer, game, chosen);
  const teach = () => showTeaching({ kinds: offer.kinds, game, saved: (made) => changed({ made }) });
  return [
    el("h2", {}, t("deck")),
    problem && el("p", { className: "finding" }, problem),
    choices(
      offer.decks.filter((it) => (it.ours ? it.name === game : it.games.includes(game))).map(own),
      offer.decks.filter((it) => !it.ours && it.games.length && !it.games.includes(game)).map(other),
    ),
    !byTaps && has(`deck.ours.${chosen}.says`) && el("p", {}, t(`deck.ours.${chosen}.says`)),
    choices(
      !byTaps && !video && learnable.length > 0 && button(t("learn"), () => showLearning(learnable, changed), "quiet"),
      button(t("teach"), teach, "quiet"),
      GAMES[game].printable && button(t("print"), showPrinting, "quiet"),
      offer.decks.some((it) => it.editable) && button(t("deck.saved"), () => showSaved(offer, game, changed), "quiet"),
    ),
  ];
}
