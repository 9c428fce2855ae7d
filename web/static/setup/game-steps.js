// The steps about the game: who plays, and what.

import { ask, latest } from "../lib/api.js";
import { cardsIn, deckChoice, deckProblem, findDeck } from "../decks/choosing.js";
import { button, choice, choices, el, field, fill, icon, name, select, toast } from "../lib/dom.js";
import { GAMES, gamesWithDecks, gameTitle, hasDeck, partOf } from "../lib/games.js";
import { helpLevels } from "../lib/labels.js";
import { t } from "../lib/i18n.js";
import { liveCheck, refusal } from "./check.js";
import { cameraSection, clockwise, draft, isRenamed, rename, save, seated, switchGame, tidy } from "./draft.js";
import { figure, handle } from "./figure.js";
import { onEdge } from "./shapes.js";

const [FEWEST, MOST] = [2, 6];
const [LARGEST_HAND, PROPOSED_HAND] = [15, 8];

export const playersStep = {
  draw(_, redo) {
    while (draft.players.length < Math.max(3, Math.min(draft.sitting?.length ?? 0, MOST)) && !draft.counted)
      draft.players.push({ name: "" });
    save({ counted: true, deckInSight: undefined });
    const view = !draft.byTaps && figure([]);
    const seat = ({ player, name: label, at }) =>
      handle(label, "name", at, (to) => {
        // The others stay where they were shown.
        for (const it of seated()) it.player.at = it.at;
        return (player.at = onEdge(draft.outline, to, draft.size));
      });
    const showNames = () => view && fill(view.querySelector(".marks"), seated().map(seat));
    const row = (player, index) => {
      const input = el("input", {
        value: player.name,
        maxLength: 40,
        autocomplete: "off",
        placeholder: t("players.n", { n: index + 1 }),
        ariaLabel: t("players.n", { n: index + 1 }),
      });
      const who = el("div", { className: "same-player" });
      const answer = (key, same) =>
        choice(t(key, { player: player.was }), player.same === same, () => {
          player.same = same;
          redo();
        });
      const askWho = () => fill(who, isRenamed(player) && choices(answer("players.same", true), answer("players.new", false)));
      askWho();
      input.oninput = () => {
        rename(player, input.value);
        showNames();
        askWho();
      };
      const remove = () => redo({ players: draft.players.filter((it) => it !== player) });
      return el(
        "li",
        {},
        input,
        draft.players.length > FEWEST &&
          button(icon("close"), remove, "", { ariaLabel: t("players.remove", { n: index + 1 }) }),
        who,
      );
    };
    const add = () => {
      redo({ players: [...draft.players, { name: "" }] });
      document.querySelector(".names li:last-child input").focus();
    };
    showNames();
    return [
      view,
      el(
        "div",
        {},
        el("p", {}, t(draft.byTaps ? "players.says.taps" : "players.says")),
        el("ul", { className: "names" }, draft.players.map(row)),
        draft.players.length < MOST && choices(button(t("players.add"), add)),
        view && liveCheck(() => seated().length > 1 && cameraSection()),
      ),
    ];
  },
  problem() {
    const names = draft.players.map((player) => tidy(player.name));
    const empty = names.findIndex((it, index) => !it && (index < FEWEST || names.slice(index).some(Boolean)));
    const twice = names.find(
      (it, index) => it && names.slice(0, index).some((other) => other.toLowerCase() === it.toLowerCase()),
    );
    if (empty >= 0) return t("players.empty", { n: empty + 1 });
    if (twice) return t("players.twice", { player: twice });
    const unsaid = draft.players.find((it) => isRenamed(it) && it.same === undefined);
    return unsaid ? t("players.who", { player: unsaid.was, x: tidy(unsaid.name) }) : !draft.byTaps && refusal(cameraSection());
  },
};

// How many cards each gets from sharing them all, if that is too many to hold and nobody has chosen a deal.
// A table that was set up before keeps its deal, and a video has been dealt already.
function tooLargeHand() {
  const { game, deck, house, tableWas, video } = draft;
  const isSettled = video || "deal" in house || (tableWas?.game === game && tableWas.deck === deck);
  if (isSettled || GAMES[game].options.deal?.default !== "all") return 0;
  const hand = Math.floor((cardsIn(findDeck(offer, deck) ?? { cards: 0 }, game) - 1) / seated().length);
  return hand > LARGEST_HAND ? hand : 0;
}

const houseRules = () => ({ ...draft.house, ...(tooLargeHand() && { deal: PROPOSED_HAND }) });

function houseRule([rule, option]) {
  const value = houseRules()[rule] ?? option.default;
  const set = (it) => save({ house: { ...draft.house, [rule]: it } });
  const label = t(`house.${rule}`, {}, option.says);
  if (typeof option.default === "boolean")
    return field(
      label,
      el("input", { type: "checkbox", checked: value, onchange: ({ target }) => set(target.checked) }),
    );
  const numbers = Array.from({ length: 15 }, (_, index) => String(index + 1));
  const values = [...new Set([option.default, value, ...(option.words.length ? option.words : numbers)].map(String))];
  return field(
    label,
    select(
      values.map((it) => [it, t(`value.${it}`, {}, it)]),
      String(value),
      (it) => set(/^\d+$/.test(it) ? Number(it) : it),
    ),
  );
}

const grownUpGuard = (players) => ({
  guardWatches: true,
  guard: players.includes(t("guard.grown_up")) ? `${t("guard.grown_up")} 2` : t("guard.grown_up"),
});

// The rule in three small cards, for games whose names do not tell them apart.
function glance(game) {
  const { cards, between, dark } = partOf(game).glance;
  const row = cards.map((number, index) => [el("i", {}, number), between[index]]);
  return [
    el("span", { className: `glance${dark ? " dark" : ""}`, ariaHidden: true }, row),
    el("small", {}, t(`game.${game}.glance`)),
  ];
}

let offer = null;
let offered = null;

// The cards on the table are chosen, unless somebody has picked a deck, or it is one that the family taught.
function takeDeckInSight() {
  const [seen, chosen] = [draft.deckInSight, draft.deck].map((it) => findDeck(offer, it));
  if (seen?.games.includes(draft.game) && !draft.deckPicked && (chosen?.ours || chosen?.known)) save({ deck: seen.name });
}

async function lookForDeck() {
  if (draft.deckInSight !== undefined) return false;
  const looks = !draft.byTaps && (draft.video || !["playing", "ending"].includes(latest().phase));
  const seen = looks && (await ask(`deck-in-sight${draft.video ? "?video" : ""}`, {}, 30000).catch(() => null));
  save({ deckInSight: seen?.deck ?? null });
  return Boolean(draft.deckInSight);
}

function gameForm(redo) {
  const players = clockwise();
  const fits = (game) => GAMES[game]?.seats.includes(players.length);
  // A guard who plays is not watched, which a game that is only watched would not want.
  const guardOf = (game) => (hasDeck(game) ? {} : grownUpGuard(players));
  const afresh = (game) => ({ ...switchGame(game, { ...offer.last[game], ...guardOf(game) }), quick: false });
  // Another game stands in only for as long as the one that was `wanted` has too few or too many players.
  const wanted = draft.wanted ?? draft.game;
  const playable = [wanted, draft.game, ...gamesWithDecks].find(fits);
  if (playable !== draft.game) save({ ...afresh(playable), wanted: playable === wanted ? null : wanted });
  const seating = (key) => ({ n: GAMES[key].seats[0], m: GAMES[key].seats[GAMES[key].seats.length - 1] });
  const rules = GAMES[draft.game];
  save({ deck: findDeck(offer, draft.deck)?.name ?? draft.deck });
  takeDeckInSight();
  if (!players.includes(draft.guard) && !draft.guardWatches) save({ guard: players[0] });
  const game = (key) =>
    Object.assign(
      choice(
        [
          el("b", {}, gameTitle(key)),
          el("span", {}, t(`game.${key}.says`, {}, "")),
          partOf(key).glance && glance(key),
          el("small", {}, t("game.players", seating(key))),
        ],
        key === draft.game,
        () => redo(key === draft.game ? { wanted: null } : afresh(key)),
      ),
      { disabled: !fits(key) },
    );
  // A deck for another game brings that game with it.
  const pickDeck = ({ name: deck, title: x, games }) => {
    const key = games.includes(draft.game) ? draft.game : (games.find(fits) ?? games[0]);
    save({ deckPicked: true });
    if (key === draft.game) return redo({ deck });
    const values = { x, game: gameTitle(key), ...seating(key) };
    redo(fits(key) ? { ...afresh(key), deck } : {});
    toast(t(fits(key) ? "deck.switched" : "deck.seats", values), "calm");
  };
  const role = (key, current) =>
    players.map((player) =>
      choice(name(player), player === current, () => redo({ [key]: player, guardWatches: false })),
    );
  const decksChanged = async ({ made, deleted }) => {
    offer = await ask("choices");
    if (made) pickDeck(findDeck(offer, made));
    else redo(deleted === draft.deck ? { deck: draft.game } : {});
  };
  const grownUp = () => redo(grownUpGuard(players));
  return [
    el("div", { className: "game-tiles" }, Object.keys(GAMES).map(game)),
    el(
      "div",
      {},
      draft.wanted &&
        el("p", { className: "finding" }, t("game.replaced", { x: gameTitle(wanted), game: gameTitle(draft.game), ...seating(wanted) })),
      hasDeck(draft.game) && deckChoice(offer, draft, pickDeck, decksChanged),
      el("h2", {}, t(rules.guarded ? "guard" : "dealer")),
      choices(
        rules.guarded
          ? [role("guard", draft.guard), choice(t("guard.other"), !players.includes(draft.guard), grownUp)]
          : role("first", players[0]),
      ),
    ),
    el(
      "div",
      {},
      rules.guarded &&
        !draft.byTaps &&
        !draft.video && [el("h2", {}, t("help.title")), helpLevels(draft.help, (help) => redo({ help }))],
      Object.keys(rules.options).length > 0 && el("h2", {}, t("house")),
      tooLargeHand() > 0 && el("p", { className: "dim" }, t("deal.proposed", { n: PROPOSED_HAND, m: tooLargeHand() })),
      Object.entries(rules.options).map(houseRule),
    ),
  ];
}

export const gameStep = {
  draw(_, redo) {
    const form = el("div", { className: "form" }, offer && gameForm(redo));
    const listed = ask("choices").then(
      (fresh) => {
        if (JSON.stringify(fresh) === JSON.stringify(offer)) return;
        offer = fresh;
        fill(form, gameForm(redo));
      },
      (error) => toast(error.message),
    );
    offered = Promise.all([lookForDeck(), listed]).then(([isNew]) => isNew && offer && fill(form, gameForm(redo)));
    return form;
  },
  problem: () =>
    offered.then(() => (offer ? hasDeck(draft.game) && deckProblem(offer, draft.game, draft.deck) : t("lost"))),
};

export function tableFile() {
  const { game, deck, guard, help, sensitivity } = draft;
  const rules = GAMES[game];
  const house = Object.fromEntries(
    Object.entries(houseRules()).filter(
      ([rule, value]) => rule in rules.options && (draft.listed?.includes(rule) || value !== rules.options[rule].default),
    ),
  );
  return {
    game,
    deck,
    players: clockwise(),
    help,
    sensitivity,
    house,
    ...(rules.guarded && { guard }),
    ...(!draft.byTaps && { camera: cameraSection() }),
  };
}
