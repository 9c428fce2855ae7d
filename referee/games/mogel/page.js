// The boxed game's part of the page: what an action card sets off, and the points of the evening.

import { ask, latest, send } from "/static/lib/api.js";
import { button, choices, confirmFirst, el, fill, icon, name, openSheet, toast } from "/static/lib/dom.js";
import { t } from "/static/lib/i18n.js";
import { cardButtons, forThisMoment } from "/static/play/moves.js";
import { person } from "/static/play/people.js";
import { panel } from "/static/play/recap.js";
import { stepper } from "/static/play/stepper.js";

const POINTS = { plain: 1, action: 5, moths: 10 };

const numberOn = (card) => Number(card.match(/\d+$/)[0]);
const playing = ({ players, left }) => players.filter((player) => !left.includes(player));
const others = (state, player) => playing(state).filter((it) => it !== player);
const own = (record, player) => new Map(Object.entries(record)).get(player);

const prompt = (says, players, chosen, more) =>
  el(
    "div",
    { id: "action" },
    el("p", {}, says),
    choices(
      players.map((player) => button(person(player), () => chosen(player))),
      more,
    ),
  );

function pickRaced(state, player) {
  const fits = (card) => numberOn(card) === numberOn(state.action.card);
  const pick = (cards) => cardButtons(cards, (card) => send("moves", { player, verb: "races", card }));
  openSheet(
    `${player}: ${t("verb.races")}`,
    pick(state.cards.filter(fits)),
    el("h3", {}, t("move.other_cards")),
    pick(state.cards.filter((card) => !fits(card))),
  );
  forThisMoment();
}

function action(state) {
  const { player, card, verb } = state.action;
  const says = t(`mogel.${verb}`, { player, n: numberOn(card) });
  if (verb === "races") return prompt(says, playing(state), (racer) => pickRaced(state, racer));
  const move = (other) => (verb === "gives" ? { player, verb, owner: other } : { player: other, verb });
  return prompt(says, others(state, player), (other) => send("moves", move(other)));
}

function debts({ owing }) {
  const draw = (player) => send("moves", { player, verb: "draws" });
  const all = owing.length > 1 && button([icon("check"), t("mogel.all_drew")], () => send("owed"), "primary");
  return prompt(t("mogel.draws"), owing, draw, all);
}

const progress = (state) => (state.action ? action(state) : state.owing.length > 0 && debts(state));

// For any round of the evening. Counting again corrects the first count.
async function countHand(game, player) {
  const said = await ask(`games/${game}/hand?${new URLSearchParams({ player })}`).catch((error) => toast(error.message));
  if (!said) return;
  const counts = said.counts ?? [0, 0, 0];
  const cards = () => counts.reduce((sum, it) => sum + it);
  const form = el("div", { className: "hand-count" });
  const book = () => send(`games/${game}/hand`, { player, verb: "holds", counts });
  const save = () =>
    cards() > said.most ? confirmFirst(t("mogel.too_many", { player, n: cards(), m: said.most }), t("mogel.right"), book)() : book();
  const row = (kind, index) => {
    const label = t(`mogel.${kind}`);
    const words = [el("b", {}, label), el("small", {}, t("mogel.each", { n: POINTS[kind] }))];
    return stepper(words, label, counts[index], (count) => {
      counts[index] = count;
      showTotal();
    });
  };
  const done = button("", save, "primary big");
  const total = () => Object.values(POINTS).reduce((sum, each, index) => sum + each * counts[index], 0);
  // Only the winner has no cards.
  const showTotal = () => fill(Object.assign(done, { disabled: !cards() }), icon("check"), t("mogel.points", { n: total() }));
  showTotal();
  fill(form, Object.keys(POINTS).map(row), choices(done));
  openSheet(t("mogel.holds", { player }), form);
}

const uncounted = (state) => playing(state).filter((player) => own(state.points, player) === undefined);

function result(state) {
  if (!state.winner) return null;
  const { round, rounds, points, games, won_by: winnersOf, totals, winners } = state.evening;
  const cell = (player) => (it, index) => {
    const cost = own(it, player);
    const isLast = index === round - 1;
    if (player === winnersOf[index] || (isLast && state.left.includes(player))) return el("td", {}, cost ?? "–");
    const ariaLabel = t(isLast ? "mogel.count_of" : "mogel.count_in", { player, n: index + 1 });
    const className = cost === undefined ? "primary" : "quiet";
    return el("td", {}, button(cost ?? "?", () => countHand(games[index], player), className, { ariaLabel }));
  };
  const row = (player) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, person(player)),
      points.map(cell(player)),
      el("td", {}, own(totals, player), winners.includes(player) && icon("star")),
    );
  const head = (text) => el("th", { scope: "col" }, text);
  const heads = [...points.map((_, index) => index + 1), t("mogel.total")].map(head);
  const next = uncounted(state).length ? "mogel.count_first" : round < rounds ? "mogel.next" : "mogel.undecided";
  const won = t("mogel.evening_won", { n: winners.length, players: winners.join(" & ") });
  return el(
    "div",
    { className: "evening" },
    el("h2", {}, winners.length > 0 ? won : t("mogel.round_of", { n: round, m: rounds })),
    el("table", { className: "records" }, el("tr", {}, head(t("mogel.round")), heads), state.players.map(row)),
    winners.length === 0 && el("p", {}, t(next, { n: rounds })),
  );
}

// For an earlier round. The one on the table has its points above the story.
function story({ game, players, state: { points } }) {
  if (game === latest().game) return null;
  const row = (player) => el("tr", {}, el("th", { scope: "row" }, name(player)), el("td", {}, own(points, player) ?? "–"));
  return Object.keys(points).length > 0 && panel(t("mogel.total"), "", el("table", { className: "records" }, players.map(row)));
}

export default {
  glance: { cards: [2, 3, 4], between: ["←", "→"], dark: true },
  progress,
  result,
  beforeRematch: (state) =>
    state.winner && uncounted(state).length > 0 && t("mogel.deal_anyway", { players: uncounted(state).join(", ") }),
  story,
  seat: ({ evening }, player) =>
    evening.points.length > 0 &&
    el("span", { className: "tag points" }, t("mogel.points", { n: own(evening.totals, player) })),
  seatData: ({ evening }) => evening,
  owners: (state, { player }) => others(state, player),
  pictures: { gives: "swap", loses: "hand", races: "skip" },
  notTapped: ["holds"],
};
