// The boxed game's part of the page: what an action card sets off, and the points of the evening.

import { latest, send } from "/static/lib/api.js";
import { button, choices, el, fill, icon, name, openSheet } from "/static/lib/dom.js";
import { t } from "/static/lib/i18n.js";
import { cardButtons, forThisMoment } from "/static/play/moves.js";
import { creatureOf } from "/static/play/people.js";
import { panel } from "/static/play/recap.js";

const POINTS = { plain: 1, action: 5, moths: 10 };

const numberOn = (card) => Number(card.match(/\d+$/)[0]);
const person = (player) => [creatureOf(player), name(player)];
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
  async function drawAll() {
    while (latest().owing.length > 0) if (!(await draw(latest().owing[0]))) return;
  }
  const all = owing.length > 1 && button([icon("check"), t("mogel.all_drew")], drawAll, "primary");
  return prompt(t("mogel.draws"), owing, draw, all);
}

function progress(state) {
  const wrong = state.moves[state.moves.length - 1]?.verb === "cleared" && state.players.includes(state.guard);
  if (state.action) return action(state);
  if (state.owing.length > 0) return debts(state);
  return wrong && el("div", { id: "action" }, el("p", {}, t("mogel.guard_draws", { player: state.guard })));
}

// Counting again corrects the first count.
function countHand(player) {
  const said = latest().moves.filter((it) => it.verb === "holds" && it.player === player).pop();
  const counted = own(latest().points, player) !== undefined;
  const counts = counted ? [...said.counts] : [0, 0, 0];
  const form = el("div", { className: "hand-count" });
  const save = () => send(counted ? `moves/${said.id}` : "moves", { player, verb: "holds", counts });
  const row = (kind, index) => {
    const label = t(`mogel.${kind}`);
    const value = el("output", {}, counts[index]);
    const step = (sign, by, key) =>
      button(
        sign,
        () => {
          value.textContent = counts[index] = Math.max(counts[index] + by, 0);
          showTotal();
        },
        "",
        { ariaLabel: t(key, { kind: label }) },
      );
    return el(
      "div",
      {},
      el("span", {}, el("b", {}, label), el("small", {}, t("mogel.each", { n: POINTS[kind] }))),
      el("span", { className: "controls" }, step("−", -1, "mogel.fewer"), value, step("+", 1, "mogel.more")),
    );
  };
  const done = button("", save, "primary big");
  const total = () => Object.values(POINTS).reduce((sum, each, index) => sum + each * counts[index], 0);
  const showTotal = () => fill(done, icon("check"), t("mogel.points", { n: total() }));
  showTotal();
  fill(form, Object.keys(POINTS).map(row), choices(done));
  openSheet(t("mogel.holds", { player }), form);
}

function result(state) {
  if (!state.winner) return null;
  const { round, rounds, points, totals, winners } = state.evening;
  const cell = (player) => (it, index) => {
    const cost = own(it, player);
    if (index < round - 1 || player === state.winner || state.left.includes(player)) return el("td", {}, cost ?? "–");
    const ariaLabel = t("mogel.count_of", { player });
    const className = cost === undefined ? "primary" : "quiet";
    return el("td", {}, button(cost ?? t("mogel.count"), () => countHand(player), className, { ariaLabel }));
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
  const heads = [...points.map((_, index) => t("mogel.round", { n: index + 1 })), t("mogel.total")].map(head);
  const uncounted = playing(state).some((player) => own(state.points, player) === undefined);
  const next = uncounted ? "mogel.count_first" : round < rounds ? "mogel.next" : "mogel.undecided";
  const won = t("mogel.evening_won", { n: winners.length, players: winners.join(" & ") });
  return el(
    "div",
    { className: "evening" },
    el("h2", {}, winners.length > 0 ? won : t("mogel.round_of", { n: round, m: rounds })),
    el("table", { className: "records" }, el("tr", {}, el("td"), heads), state.players.map(row)),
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
  story,
  seat: ({ evening }, player) =>
    evening.points.length > 0 &&
    el("span", { className: "tag points" }, t("mogel.points", { n: own(evening.totals, player) })),
  seatData: ({ evening }) => evening,
  owners: (state, { player }) => others(state, player),
  pictures: { gives: "swap", loses: "hand", races: "skip" },
  notTapped: ["holds"],
};
