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
  return !deck?.games.includes(game) && t(deck ? "deck.unusable" : "deck.gone", { x: deck ? titleOf(deck) : name });
}

export const titleOf = (deck) => (deck.known ? t(`known.${deck.name}`) : deck.title);

export const cardsIn = (deck, game) => deck.cards_in?.[game] ?? deck.cards;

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
  const gathered = (deck) => {
    const forget = async () => {
      closeSheet();
      await post("decks/forget", { deck: deck.name }).then(
        () => changed({}),
        (error) => toast(error.message),
      );
    };
    const about = el("p", {}, el("b", {}, titleOf(deck)), el("br"), t("known.gathered"));
    return el("li", {}, about, choices(button(t("known.forget"), forget)));
  };
  const rows = offer.decks.map((it) => (it.editable ? row(it) : it.has_pictures && gathered(it)));
  openSheet(t("deck.saved"), el("ul", { className: "games" }, rows));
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
export function deckChoice(offer, { game, deck: chosen, byTaps, video, deckInSight }, pick, changed) {
  const label = (deck) => [deck.ours ? t(`deck.ours.${deck.name}`, {}, t("deck.ours")) : el("bdi", {}, titleOf(deck)), ` · ${cardsIn(deck, game)}`];
  const own = (deck) => choice(el("span", {}, label(deck)), deck === findDeck(offer, chosen), () => pick(deck));
  const other = (deck) => button(el("span", {}, label(deck), ` · ${gamesOf(deck)}`), () => pick(deck), "quiet");
  const learnable = offer.kinds.filter((it) => it.game === game && it.learns);
  const problem = deckProblem(offer, game, chosen);
  const current = findDeck(offer, chosen);
  // A deck that the family has taught may well be the one that is seen.
  const unfit = current?.kind !== deckInSight && (current?.ours || current?.known);
  const teach = () => showTeaching({ kinds: offer.kinds, game, saved: (made) => changed({ made }) });
  return [
    el("h2", {}, t("deck")),
    problem && el("p", { className: "finding" }, problem),
    choices(
      offer.decks.filter((it) => (it.ours ? it.name === game : it.games.includes(game))).map(own),
      offer.decks.filter((it) => !it.ours && !it.known && it.games.length && !it.games.includes(game)).map(other),
    ),
    deckInSight && el("p", { className: unfit ? "finding" : "dim" }, t(`known.seen.${deckInSight}`), unfit && ` ${t("known.unfit")}`),
    current?.known && el("p", { className: "dim" }, t("known.says")),
    !byTaps && has(`deck.ours.${chosen}.says`) && el("p", {}, t(`deck.ours.${chosen}.says`)),
    choices(
      !byTaps && !video && learnable.length > 0 && button(t("learn"), () => showLearning(learnable, changed), "quiet"),
      button(t("teach"), teach, "quiet"),
      GAMES[game].printable && button(t("print"), showPrinting, "quiet"),
      offer.decks.some((it) => it.editable || it.has_pictures) && button(t("deck.saved"), () => showSaved(offer, game, changed), "quiet"),
    ),
  ];
}
