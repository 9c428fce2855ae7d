// Moves: as sentences, entered by taps, and corrected. A game's phrases say which parts each move has.

import { ask, latest, send } from "../lib/api.js";
import {
  button,
  byId,
  cardPicture,
  choice,
  choices,
  closeSheetWhen,
  confirmFirst,
  el,
  icon,
  name,
  openSheet,
  redraw,
} from "../lib/dom.js";
import { partIn, rulesIn } from "../lib/games.js";
import { cardName, has, t } from "../lib/i18n.js";
import { pickCount } from "./count.js";
import { person } from "./people.js";

const MOST_OF_A_KIND = 7;
const GUARDS_VERBS = ["caught", "cleared"];
const PICTURES = {
  plays: "card-out",
  draws: "card-in",
  passes: "skip",
  shows: "cards",
  leaves: "door",
  caught: "net",
  cleared: "smile",
};

// The open sheet is about the game as it stands, so it closes when that moves on.
export function forThisMoment() {
  const since = latest().game_revision;
  closeSheetWhen((state) => state.game_revision !== since);
}

const verbOf = (phrase) =>
  phrase
    .split(" ")
    .filter((word) => word === word.toLowerCase() && !["to", "from"].includes(word))
    .join(" ");
const verbsOf = (state) => [...new Set(rulesIn(state).phrases.map(verbOf))];
const phrasesOf = (state, verb) => rulesIn(state).phrases.filter((phrase) => verbOf(phrase) === verb);
const verbName = (verb) => t(`verb.${verb}`, {}, verb);

export function verbPicture(state, verb) {
  const picture = partIn(state).pictures?.[verb] ?? PICTURES[verb];
  return picture && icon(picture);
}

const verbLabel = (state, verb) => [verbPicture(state, verb), verbName(verb)];

export function sentence({ player, verb, card, count, owner }) {
  const values = { player, card: card && cardName(card), n: count ?? 1, owner };
  const key = owner && has(`said.${verb}.owner`) ? `said.${verb}.owner` : `said.${verb}`;
  return t(key, values, `{player} ${verb}${card ? " {card}" : ""}`);
}

export const cardButtons = (cards, chosen) =>
  el(
    "div",
    { className: "cards" },
    cards.map((card) => button(cardPicture(card), () => chosen(card))),
  );

export function pickCard(state, title, chosen) {
  openSheet(title, cardButtons(state.cards, chosen));
  forThisMoment();
}

function pickNumber(title, least, most, chosen) {
  const numbers = Array.from({ length: most - least + 1 }, (_, index) => least + index);
  openSheet(
    title,
    el(
      "div",
      { className: "numbers" },
      numbers.map((number) => button(number, () => chosen(number))),
    ),
  );
}

export const countCards = (player, most, chosen, more) =>
  pickCount(player, t("count.title", { player }), latest().hands[player], most, chosen, more);

// Asks for each part that `move` lacks. What the rules allow comes first, and a foul can be entered too.
function complete(state, move, chosen, correcting) {
  const phrases = phrasesOf(state, move.verb);
  const part = partIn(state);
  const lacks = (key) => phrases.some((phrase) => phrase.includes(key.toUpperCase())) && move[key] === undefined;
  const next = (more) => complete(state, { ...move, ...more }, chosen, correcting);
  const title = `${move.player}: ${verbName(move.verb)}${move.card ? `, ${cardName(move.card)}` : ""}`;
  const legal = correcting ? [] : state.legal.filter((it) => it.player === move.player && it.verb === move.verb);
  if (lacks("card")) {
    const card = part.onlyCard?.(move, legal);
    if (card) return next({ card });
    const allowed = state.cards.filter((card) => legal.some((it) => it.card === card));
    const others = (part.cardsFor?.(state, move) ?? state.cards).filter((card) => !allowed.includes(card));
    const pick = (cards) => cards.length > 0 && cardButtons(cards, (card) => next({ card }));
    return openSheet(
      title,
      pick(allowed),
      allowed.length * others.length > 0 && el("h3", {}, t("move.other_cards")),
      pick(others),
    );
  }
  if (lacks("owner")) {
    const optional = phrases.some((phrase) => !phrase.includes("OWNER"));
    const owners = correcting ? [] : (part.owners?.(state, move) ?? state.players);
    if (!correcting && owners.length + optional === 1) return next({ owner: owners[0] ?? null });
    const offer = (owner) => button(part.ownerName?.(owner) ?? name(owner), () => next({ owner }), "big");
    return openSheet(
      title,
      choices(
        (owners.length ? owners : state.players).map(offer),
        optional && button(t("move.from_hand"), () => next({ owner: null }), "big"),
      ),
    );
  }
  if (move.verb === "shows" && lacks("count"))
    return countCards(move.player, state.hands[move.player] + state.vanished[move.player], (count) => next({ count }));
  if (lacks("count"))
    return pickNumber(`${title}. ${t("move.how_many")}`, 1, MOST_OF_A_KIND, (count) => next({ count }));
  if (!correcting && part.asksFirst?.includes(move.verb))
    return confirmFirst(`${title}?`, verbName(move.verb), () => chosen(move))();
  return chosen(move);
}

const enter = (move) => send("moves", move);

// One button for each kind of move that the player whose turn it is may make.
export function quickMoves(state, only) {
  const verbs = verbsOf(state).filter((verb) =>
    only ? only.includes(verb) : state.legal.some((move) => move.verb === verb),
  );
  const start = (verb) =>
    button(
      verbLabel(state, verb),
      () => {
        complete(state, { player: state.turn, verb }, enter);
        forThisMoment();
      },
      verb.includes(" ") ? "" : "primary",
    );
  return [verbs.map(start), !only && button([icon("more"), t("move.other")], () => enterMove(state, state.turn))];
}

// `chosen` gets the whole move; `player` is only where the choice starts.
function pickMove(state, title, player, chosen, extras = []) {
  const correcting = chosen !== enter;
  const who = state.players.map((it) =>
    choice(person(it), it === player, () => pickMove(state, title, it, chosen, extras)),
  );
  // Whoever was caught is the guard by now, and that catch can still be corrected.
  const judges = latest().device.guard && (correcting || player !== state.guard);
  const apart = ["plays", ...(partIn(state).notTapped ?? [])];
  const verbs = verbsOf(state).filter((verb) => !apart.includes(verb) && (judges || !GUARDS_VERBS.includes(verb)));
  openSheet(
    title,
    extras.length > 0 && choices(extras),
    el("h3", {}, t("move.who")),
    choices(who),
    verbsOf(state).includes("plays") && [
      el("h3", {}, verbName("plays")),
      cardButtons(state.cards, (card) => chosen({ player, verb: "plays", card })),
    ],
    el("h3", {}, t("move.what")),
    choices(
      verbs.map((verb) => button(verbLabel(state, verb), () => complete(state, { player, verb }, chosen, correcting))),
    ),
  );
}

export function enterMove(state, player) {
  pickMove(state, t("move.enter"), player, enter);
  forThisMoment();
}

function correctMove(state, old) {
  const move = sentence(old);
  const missed = () =>
    pickMove(state, t("move.before", { move }), old.player, (it) => send("moves", { ...it, before: old.id }));
  const fix = (it) => send(`moves/${old.id}`, it);
  pickMove(state, t("move.correct", { move }), old.player, fix, [
    button(t("move.remove"), () => send(`moves/${old.id}/remove`), "danger"),
    button(t("move.missed"), missed),
    ...(old.guessed && old.card !== "?" ? [button(t("move.guess_right"), () => fix(old))] : []),
  ]);
  // The others play on meanwhile, which changes nothing about this move.
  const listed = state.moves.some((it) => it.id === old.id);
  closeSheetWhen(({ game, moves }) =>
    listed ? !moves?.some((it) => it.id === old.id && sentence(it) === move) : game !== state.game,
  );
}

// The moves and the hunches stay out of sight until they are asked for.
let details = false;

export const detailsAreShown = () => details;

export function toggleDetails() {
  details = !details;
  document.dispatchEvent(new Event("refresh"));
  if (details) byId("history").scrollIntoView({ block: "nearest" });
}

export function showHistory(state) {
  byId("history").hidden = !details;
  const marks = (move) => [
    move.fouls.length > 0 && el("small", { className: "tag foul" }, t("foul")),
    move.guessed && el("small", { className: "tag" }, t("guess")),
  ];
  const row = (move) =>
    el(
      "li",
      {},
      button([el("span", {}, sentence(move)), marks(move)], () => correctMove(state, move)),
    );
  const showAll = async () =>
    openSheet(t("moves"), el("ol", { className: "all-moves", reversed: true }, (await ask("moves")).map(row).reverse()));
  redraw(byId("history"), [state.game, state.moves, state.players], () => [
    el("h2", {}, t(state.moves.length ? "moves" : "moves.none")),
    el("ol", { reversed: true, start: state.earlier_moves + state.moves.length }, state.moves.map(row).reverse()),
    state.earlier_moves > 0 && button(t("moves.all"), showAll),
  ]);
}
