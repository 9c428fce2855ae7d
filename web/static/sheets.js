// What opens over the game: picking a card, a count, a move or an earlier game.

import { ask, send } from "./api.js";
import { button, cardName, cardPicture, count, el, openSheet, toast } from "./dom.js";
import { replayer } from "./replay.js";

const choices = (...buttons) => el("div", { className: "choices" }, buttons);

export function sentence({ player, verb, card, count: cards }) {
  if (verb === "caught") return `${player} is caught`;
  if (verb === "cleared") return `${player} is wrongly accused`;
  if (verb === "shows") return `${player} shows ${count(cards, "card")}`;
  return `${player} ${verb}${card ? ` ${cardName(card)}` : ""}`;
}

export const cardButtons = (state, chosen) =>
  el("div", { className: "cards" }, state.cards.map((card) => button(cardPicture(card), () => chosen(card))));

export const pickCard = (state, title, chosen) => openSheet(title, cardButtons(state, chosen));

export function countCards(player, most, chosen) {
  const numbers = Array.from({ length: most + 1 }, (_, cards) => button(cards, () => chosen(cards)));
  openSheet(`How many cards does ${player} hold?`, el("div", { className: "numbers" }, numbers));
}

// `chosen` gets the whole move; `player` is only where the choice starts.
export function pickMove(state, title, player, chosen, extras = []) {
  const who = state.players.map((name) => {
    const choice = button(name, () => pickMove(state, title, name, chosen, extras));
    choice.setAttribute("aria-pressed", name === player);
    return choice;
  });
  const does = (label, verb) => button(label, () => chosen({ player, verb }));
  openSheet(
    title,
    extras.length > 0 && choices(extras),
    el("h3", {}, "Who?"),
    choices(who),
    el("h3", {}, `${player} plays`),
    cardButtons(state, (card) => chosen({ player, verb: "plays", card })),
    el("h3", {}, "Or"),
    choices(
      does("Draws", "draws"),
      does("Passes", "passes"),
      button("Shows their cards", () => {
        const most = state.hands[player] + state.vanished[player];
        countCards(player, most, (cards) => chosen({ player, verb: "shows", count: cards }));
      }),
      player !== state.guard && [does("Is caught", "caught"), does("Is wrongly accused", "cleared")],
      does("Leaves the game", "leaves"),
    ),
  );
}

export const enterMove = (state, player) => pickMove(state, "Enter a move", player, (move) => send("moves", move));

export function correctMove(state, old) {
  const missed = () =>
    pickMove(state, `Before “${sentence(old)}”`, old.player, (move) => send("moves", { ...move, before: old.id }));
  const fix = (move) => send(`moves/${old.id}`, move);
  pickMove(state, `Correct “${sentence(old)}”`, old.player, fix, [
    button("This did not happen", () => send(`moves/${old.id}/remove`), "danger"),
    button("A move was missed before it", missed),
    ...(old.guessed && old.card !== "?" ? [button("The guess is right", () => fix(old))] : []),
  ]);
}

const SENSITIVITIES = {
  low: "Only when the camera is very sure.",
  normal: "Most cheats, and seldom a mistake.",
  high: "More cheats, and more mistakes.",
};

export function showHelp(state) {
  const group = (key, meanings) =>
    el(
      "div",
      { className: "settings" },
      Object.entries(meanings).map(([value, says]) => {
        const choice = button([el("b", {}, value), el("span", {}, says)], () => send("help", { [key]: value }));
        choice.setAttribute("aria-pressed", value === state[key]);
        return choice;
      }),
    );
  openSheet(
    "How much help does the guard get?",
    el("p", {}, "Decide together. With a guard who sees everything, a game can go on for ever."),
    group("help", state.levels),
    el("h3", {}, "When does the camera speak up?"),
    group("sensitivity", SENSITIVITIES),
  );
}

export function showAfterwards(state) {
  const watch = (alert) => () => openSheet(alert.says, replayer(alert));
  const row = (alert) => el("li", {}, el("span", {}, alert.says), alert.replay === "ready" && button("Replay", watch(alert)));
  openSheet("What the camera saw", el("ul", { className: "games" }, state.afterwards.map(row)));
}

export function showPairing() {
  openSheet(
    "Pair a tablet",
    el("p", {}, "Scan this with the tablet's camera. It has to be on the same Wi-Fi as the laptop."),
    el("img", { className: "qr", src: "/api/pairing.svg", alt: "The pairing QR code" }),
  );
}

const gameText = (game) => el("a", { className: "button", href: `/api/games/${game}.txt` }, "Save as text");

export async function showGames(state, setUp) {
  const games = await ask("games").catch((error) => toast(error.message));
  const row = ({ game, began, players, moves, over, winner, fits }) => {
    const when = new Date(began).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const result = over ? `${winner ?? "nobody"} won` : "not finished";
    return el(
      "li",
      {},
      el("span", {}, `${when}: ${players.join(", ")}. ${count(moves, "move")}, ${result}.`),
      fits && button(over ? "Open" : "Go on", () => send(`games/${game}/resume`)),
      gameText(game),
    );
  };
  openSheet(
    "Games",
    choices(button("New game", () => send("games"), "primary"), button("Set up the table", setUp), gameText(state.game)),
    games?.length > 0 && [el("h3", {}, "Earlier games"), el("ul", { className: "games" }, games.map(row))],
  );
}
