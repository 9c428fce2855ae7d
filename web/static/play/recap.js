// After the game: the winner, the story of the game, and the rematch.

import { ask, pause, saveLink, send } from "../lib/api.js";
import { button, byId, cardPicture, choices, confirmFirst, el, fill, icon, name, redraw, svg } from "../lib/dom.js";
import { GAMES, gameTitle, hasDeck, partOf } from "../lib/games.js";
import { exportButton } from "../menu/evening.js";
import { sentence } from "./moves.js";
import { creatureOf } from "./people.js";
import { t } from "../lib/i18n.js";
import { winTune } from "../lib/sound-and-wake.js";
import { reel } from "./reel.js";

const [WIDTH, HEIGHT, MARGIN] = [420, 200, 26];
// The first time, the laptop plays every stored game through.
const RECORDS_TAKE = 60000;
const DASHES = ["none", "9 5", "2 5", "14 4 2 4", "5 3", "1 3"];
const AWARDS = { magician: "cards", "eagle-eye": "eye", comeback: "redo", "fair-play": "smile", champion: "star", "good-sport": "heart" };

export const gameText = (game) => saveLink(`/api/games/${game}.txt`, t("games.export"));

export const panel = (title, className, ...content) =>
  el("section", { className: `panel ${className}` }, el("h2", {}, title), content);
const stroke = (index) => ({ class: `line line-${index}`, "stroke-dasharray": DASHES[index] });

function chart({ players, sizes }) {
  const most = Math.max(2, ...players.flatMap((player) => sizes[player]));
  const moves = sizes[players[0]].length - 1;
  const x = (move) => MARGIN + ((WIDTH - MARGIN - 10) * move) / Math.max(moves, 1);
  const y = (cards) => HEIGHT - MARGIN - ((HEIGHT - MARGIN - 10) * cards) / most;
  const label = (text, at, anchor) => svg("text", { x: at[0], y: at[1], "text-anchor": anchor }, text);
  const level = (cards) => [
    svg("path", { class: "grid", d: `M${MARGIN} ${y(cards)}H${WIDTH}` }),
    label(cards, [MARGIN - 7, y(cards) + 4], "end"),
  ];
  // Lines that run together are drawn a little apart.
  const line = (player, index) =>
    svg("polyline", {
      ...stroke(index),
      points: sizes[player].map((cards, move) => [x(move), y(cards) + 1.6 * (index - players.length / 2)]).join(" "),
    });
  const summary = players
    .map((player) => t("recap.chart.line", { player, n: sizes[player][0], m: sizes[player][moves] }))
    .join(" ");
  const key = (player, index) =>
    el(
      "li",
      {},
      svg("svg", { viewBox: "0 0 36 8", "aria-hidden": true }, svg("path", { ...stroke(index), d: "M0 4h36" })),
      name(player),
    );
  return [
    svg(
      "svg",
      { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": summary },
      [0, Math.round(most / 2), most].map(level),
      label(t("recap.deal"), [MARGIN, HEIGHT - 6], "start"),
      label(t("games.moves", { n: moves }), [WIDTH - 10, HEIGHT - 6], "end"),
      players.map(line),
    ),
    el("ul", { className: "legend" }, players.map(key)),
  ];
}

export function bars(players, counts) {
  const most = Math.max(1, ...players.map((player) => counts[player]));
  const bar = (player) => {
    const length = el("span", { className: "bar" });
    length.style.width = `${(100 * counts[player]) / most}%`;
    return el("li", {}, name(player), el("span", {}, length), el("b", {}, counts[player]));
  };
  return el("ul", { className: "bars" }, players.map(bar));
}

const award = ({ kind, player, count }) =>
  el(
    "li",
    {},
    icon(AWARDS[kind]),
    el("span", {}, el("b", {}, t(`award.${kind}`)), el("small", {}, t(`award.${kind}.says`, { n: count }))),
    el("span", {}, creatureOf(player), name(player)),
  );

function recordTable({ records, name: game }) {
  const columns = ["games", "wins", ...(GAMES[game].guarded ? ["catches", "most_vanished"] : [])];
  const row = ([player, record]) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, creatureOf(player), name(player)),
      columns.map((key) => el("td", {}, record[key])),
    );
  const heads = columns.map((key) => el("th", { scope: "col" }, t(`record.${key}`)));
  return el("table", { className: "records" }, el("tr", {}, el("td"), heads), Object.entries(records).map(row));
}

// It waits a little for a replay that is still being made.
async function fetchStory(game, tries = 20) {
  const told = await ask(`games/${game}/recap`, {}, RECORDS_TAKE);
  if (!tries || ![...told.uncaught, ...told.caught].some((clip) => clip.replay === "making")) return told;
  await pause(500);
  return fetchStory(game, tries - 1);
}

export async function story(game, beforeTheReel = null) {
  const told = await fetchStory(game).catch((error) => error);
  if (told instanceof Error) return el("p", {}, told.message);
  // Nobody has answered the alerts of a video, so they earn no award and say nothing of the guard.
  const [judged, cheats] = [game !== "video", told.uncaught.length + told.caught.length];
  const suspected = (player) => told.uncaught.filter((it) => it.player === player).length;
  const figure = (number, key) => el("li", {}, el("b", {}, number), t(key));
  const moment = (move) =>
    el(
      "li",
      {},
      el("b", {}, move.number),
      el("span", {}, sentence(move)),
      move.fouls.length > 0 && el("small", { className: "tag foul" }, t("foul")),
    );
  return el(
    "div",
    { className: "story" },
    judged && told.awards.length > 0 && panel(t("recap.awards"), "wide", el("ul", { className: "awards" }, told.awards.map(award))),
    beforeTheReel,
    GAMES[told.name].guarded && cheats > 0 && panel(t(judged ? "recap.reel" : "video.reel"), "reel", reel(told)),
    GAMES[told.name].guarded &&
      !judged &&
      panel(
        t("video.suspicions"),
        "",
        bars(told.players, Object.fromEntries(told.players.map((it) => [it, suspected(it)]))),
        el("p", {}, t(cheats ? "video.unjudged" : "video.nothing")),
      ),
    told.records && panel(t("recap.records"), "", recordTable(told)),
    hasDeck(told.name) && panel(t("recap.chart"), "", chart(told)),
    judged && partOf(told.name).story?.(told),
    judged && GAMES[told.name].guarded && !told.secret && [
      panel(
        t("recap.vanished"),
        "",
        bars(told.players, told.vanished),
        el("h2", {}, t("recap.guard")),
        el(
          "ul",
          { className: "figures" },
          figure(told.catches, "recap.catches"),
          figure(told.wrong_accusations, "recap.wrong"),
          figure(Object.values(told.vanished).reduce((sum, it) => sum + it), "recap.missed"),
        ),
      ),
    ],
    (judged || hasDeck(told.name)) &&
      panel(
        t("recap.timeline"),
        "",
        el(
          "ol",
          { className: "timeline" },
          el("li", {}, el("b", {}, 0), el("span", {}, t("recap.deal"))),
          told.highlights.map(moment),
        ),
      ),
    told.recorded && panel(t("export.title"), "", el("p", {}, t("export.offer")), choices(exportButton(game))),
  );
}

// The next deal says how many cards to look for, which is one of this game's secrets.
export const dealAgain = (state, label, choice = {}) => {
  const deal = () => send("games", choice);
  return state.keeps_secrets ? confirmFirst(t("reveal.next"), label, deal) : deal;
};

function rematches(state) {
  const other = (game) => t("recap.other", { game: gameTitle(game) });
  const unfinished = partOf(state.table.game).beforeRematch?.(state);
  const deal = (label, choice) =>
    unfinished ? confirmFirst(unfinished, label, () => send("games", choice)) : dealAgain(state, label, choice);
  return el(
    "div",
    { className: "rematch" },
    choices(
      button([icon("play"), t("recap.rematch")], deal(t("recap.rematch")), "primary big"),
      state.other_games.map((game) => button(other(game), deal(other(game), { game }))),
    ),
    state.next_guard && el("p", {}, t("recap.next_guard", { player: state.next_guard })),
  );
}

async function reveal() {
  toTheReel = true;
  await send("reveal");
}

const revealing = (state) =>
  panel(
    t("recap.reel"),
    "secret",
    el("p", {}, t(state.device.guard ? "reveal.says" : "reveal.guards")),
    state.device.guard &&
      choices(button([icon("eye"), t("reveal")], confirmFirst(t("reveal.sure"), t("reveal"), reveal), "primary big")),
  );

const CONFETTI = 24;

function confetti() {
  const scrap = (_, index) => {
    const node = el("i");
    Object.assign(node.style, { left: `${(index * 37) % 100}%`, animationDelay: `${(index % 7) * 0.25}s` });
    return node;
  };
  return el("div", { className: "confetti" }, Array.from({ length: CONFETTI }, scrap));
}

function winner(state) {
  const trophy = state.cards.slice(-3).map((card) => cardPicture(card, ""));
  const wins = (player) => el("li", { className: "tag" }, name(player), icon("star"), state.wins[player]);
  return [
    state.winner && trophy.length > 0 && el("div", { className: "trophy" }, trophy),
    el(
      "div",
      { className: "result" },
      el("h1", {}, creatureOf(state.winner), state.winner ? t("recap.wins", { player: state.winner }) : t("recap.over")),
      el("ul", { className: "score", ariaLabel: t("recap.score") }, state.players.map(wins)),
      state.to_find > 0 && el("p", {}, t("look_for", { n: state.to_find })),
    ),
    partOf(state.table.game).result?.(state),
    rematches(state),
  ];
}

let [celebrated, telling, toTheReel] = [];

export function showRecap(state) {
  const { game, game_revision: revision, people, wins, evening, story_edition: edition } = state;
  const isNew = state.winner && celebrated !== game;
  if (isNew && state.device.guard) winTune();
  if (state.winner) celebrated = game;
  const top = [revision, people, wins, evening, state.to_find, state.keeps_secrets];
  redraw(document.querySelector(".winner"), top, () => [winner(state), isNew && confetti()]);
  const wanted = JSON.stringify([revision, people, edition, state.device.guard]);
  if (wanted === telling?.wanted) return;
  // This game's old story stays until the new one is there, so that the page does not jump at each answer.
  if (telling?.revision !== revision) fill(byId("told"));
  telling = { wanted, revision };
  story(game, state.keeps_secrets && revealing(state)).then((it) => {
    if (wanted !== telling.wanted) return;
    fill(byId("told"), it);
    if (toTheReel) document.querySelector("#told .reel")?.scrollIntoView();
    toTheReel = false;
  });
}
