// The middle of the table: the deal, the piles and the turn, something to do, or the end.

import { ask, send } from "../lib/api.js";
import { button, byId, cardPicture, choice, choices, el, icon, name, redraw } from "../lib/dom.js";
import { canSay, partIn, rulesIn } from "../lib/games.js";
import { joinGame } from "./join.js";
import { isFilmed } from "./live.js";
import { pickCard, quickMoves } from "./moves.js";
import { creatureOf } from "./people.js";
import { say, t } from "../lib/i18n.js";

const pickStarter = (state) => pickCard(state, t("starter.which"), (starter) => send("start", { starter }));
const pile = (face, caption, id = "") => el("figure", { className: "pile", id }, face, el("figcaption", {}, caption));
const gap = (text) => el("span", { className: "card gap" }, text);
export const heading = (key, player) =>
  el(
    "h1",
    {},
    creatureOf(player),
    t(key, { player: "\0" })
      .split(/(\0)/)
      .map((part) => (part === "\0" ? name(player) : part)),
  );

// After a crash or a closed lid, the game that was going on is one tap away.
export function unfinishedGame() {
  const offer = el("span", { hidden: true });
  ask("games?most=1").then(
    ([last]) => {
      if (!last || last.over || !last.fits) return;
      offer.hidden = false;
      offer.append(button(t("resume.last", { n: last.moves }), () => send(`games/${last.game}/resume`)));
    },
    () => {},
  );
  return offer;
}

function dealing(state) {
  const { hasStarter } = rulesIn(state);
  // A camera reads the starter once it shows, so nobody has to tap it.
  const start = () => (hasStarter && !state.starter && !state.table.camera ? pickStarter(state) : send("start"));
  const step = (...content) => el("li", {}, content);
  return [
    el("h1", {}, t("deal.title")),
    el(
      "div",
      { className: "piles" },
      el(
        "ol",
        { className: "steps" },
        state.look_for > 0 && step(t("look_for", { n: state.look_for })),
        step(t("deal.give", { n: state.deal })),
        hasStarter && step(t("deal.starter")),
        state.draw > 0 && step(t("deal.rest", { n: state.draw })),
        state.guard && step(t("deal.guard", { player: state.guard })),
        step(t("deal.starts", { player: state.turn })),
      ),
      hasStarter && pile(state.starter ? cardPicture(state.starter) : gap("?"), t("starter"), "top"),
    ),
    choices(
      button([icon("play"), t("start")], start, "primary big"),
      hasStarter && button(t("join"), () => joinGame(state)),
      unfinishedGame(),
    ),
    el("small", {}, t("deal.looks")),
  ];
}

function checklist(state) {
  const { move, tasks } = state.checklist;
  const task = ({ player, says_ids: says, done }) =>
    el(
      "li",
      {},
      choice(
        [
          el("span", { className: "box" }, done && icon("check")),
          el("span", {}, el("b", {}, creatureOf(player), name(player)), " ", say(says)),
        ],
        done,
        () => send("tick", { player, done: !done }),
      ),
    );
  return [
    heading(`${move.verb}.title`, move.player),
    el("ul", { id: "checklist" }, tasks.map(task)),
    choices(
      partIn(state).checklistButtons?.(state),
      button([icon("check"), t("done")], () => send("done")),
    ),
  ];
}

const question = ({ about, player, card, answers }) => [
  heading(`question.${about}`, player),
  el("div", { className: "piles" }, pile(card && cardPicture(card), t(`question.${about}.asks`), "top")),
  choices(answers.map((move) => button(t(`verb.${move.verb}`), () => send("moves", move), "primary big"))),
];

// The wizard listens for this, as it imports much of the page.
const setUpAgain = () => document.dispatchEvent(new Event("set-up"));

let viewIsRight = false;

const otherView = () => [
  el("h1", {}, t("view.changed")),
  el("p", {}, t("view.changed.says")),
  choices(
    button([icon("eye"), t("setup")], setUpAgain, "primary big"),
    button(t("view.right"), () => {
      viewIsRight = true;
      document.dispatchEvent(new Event("refresh"));
    }),
  ),
];

const paused = () => [
  el("h1", {}, t("paused")),
  el("p", {}, t("paused.says")),
  button([icon("play"), t("resume")], () => send("go-on"), "primary big"),
];

export const chore = (state) =>
  state.chore &&
  !state.gotcha &&
  el(
    "p",
    { id: "chore" },
    el("span", {}, creatureOf(state.chore_ids[0].values.player), " ", say(state.chore_ids)),
    button([icon("check"), t("done")], () => send("done"), "primary"),
  );

const guardDraws = (state) => state.chore_ids[0]?.id === "chore.guard-draws";

// Only a camera can lose track of the turn.
function otherTurns(state) {
  const { players, turn, left, away = [] } = state;
  const others = players.filter((it) => ![turn, ...left, ...away].includes(it));
  const give = (player) =>
    button(creatureOf(player), () => send("moves", { player, verb: "is next" }), "", { ariaLabel: t("said.is next", { player }) });
  const offered = isFilmed(state) && canSay(state, "is next") && others.length > 0;
  return offered && el("p", { id: "whose-turn" }, el("small", {}, t("turn.other")), others.map(give));
}

function playing(state) {
  if (state.checklist) return checklist(state);
  if (state.question) return question(state.question);
  const card = state.top ?? (state.discard ? state.on_top : null);
  const top = card ? cardPicture(card) : gap(state.discard ? "?" : t("empty"));
  const fresh = state.moves.length === 0;
  const progress = partIn(state).progress?.(state);
  return [
    el("div", {}, heading("turn", state.turn), otherTurns(state)),
    progress,
    chore(state),
    el(
      "div",
      { className: "piles" },
      pile(state.draw ? cardPicture("back") : gap(t("empty")), t("pile.draw", { n: state.draw })),
      pile(top, t("pile.discard", { n: state.discard }), "top"),
      !progress &&
        el(
          "p",
          { id: "direction" },
          el("b", { ariaHidden: true }, state.clockwise ? "↻" : "↺"),
          t(state.clockwise ? "clockwise" : "anticlockwise"),
        ),
    ),
    !state.chore &&
      el("p", { id: "advice" }, say(state.advice_ids), !state.draw && state.discard > 1 && ` ${t("reshuffle")}`),
    choices(
      state.absent.map((player) =>
        button([icon("door"), t("seat.absent", { player })], () => send("moves", { player, verb: "steps out" })),
      ),
      // The cards that a wrong accusation costs are booked already.
      (!state.table.camera || state.camera.trouble) && !guardDraws(state) && quickMoves(state),
      fresh && [
        rulesIn(state).hasStarter && button(t("starter.change"), () => pickStarter(state)),
        unfinishedGame(),
      ],
    ),
  ];
}

export function ending(state, asks = "ending.out") {
  const label = state.winner ? t("ending.wins", { player: state.winner }) : t("end");
  return [
    state.winner ? heading(asks, state.winner) : el("h1", {}, t("ending.alone")),
    guardDraws(state) ? chore(state) : el("p", {}, t("ending.right")),
    choices(
      button([icon("star"), label], () => send("confirm"), "primary big", { disabled: !state.device.guard }),
      button([icon("undo"), t("ending.no")], () => send("no-win"), "big", { disabled: !state.device.guard }),
    ),
  ];
}

export function showStage(state) {
  const { revision, camera, warnings, warnings_ids, alerts, device, on_top: seen, ...rest } = state;
  const { hunches, undo, redo, handover, alerts_wait, ranges, story_edition, ...game } = rest;
  byId("stage").className = state.phase;
  byId("board").className = `game-${state.table.game}${isFilmed(state) ? " filmed" : ""}`;
  const data = [game, isFilmed(state), device.guard, Boolean(camera.trouble), !state.top && seen];
  const draw = state.paused ? paused : { dealing, playing, ending, ...partIn(state) }[state.phase];
  viewIsRight = viewIsRight && state.phase === "dealing";
  redraw(byId("stage"), [data, viewIsRight], () => (state.view_changed && !viewIsRight ? otherView() : draw(state)));
}
