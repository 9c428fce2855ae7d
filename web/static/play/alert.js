// The most urgent alert, with its evidence and its answers. It takes the table's place, under the turn.

import { send } from "../lib/api.js";
import { chime, gotchaTune } from "../lib/sound-and-wake.js";
import { button, byId, choices, confirmFirst, el, icon, name, redraw } from "../lib/dom.js";
import { recall } from "../lib/storage.js";
import { choiceButtons, choicePicture } from "./choice.js";
import { countOffer, countSays, hold } from "./count.js";
import { gotchaTasks, gotchaTitle, handover } from "./gotcha.js";
import { cardButtons } from "./moves.js";
import { creatureOf } from "./people.js";
import { replayer } from "./replay.js";
import { say, t } from "../lib/i18n.js";

const PICTURES = {
  caught: "net",
  innocent: "smile",
  accident: "oops",
  "take-back": "undo",
  "camera-wrong": "no-camera",
  skip: "skip",
  found: "check",
};
const SEEN_AFTER = 400;
const JUST_NOW = 4;
const GOTCHA_SPEED = 0.4;
const heard = new Set();
let head = null;

function answers(state, alert) {
  const label = (answer) => t(`answer.${alert.kind}.${answer}`, {}, t(`answer.${answer}`));
  const lit = countSays(alert);
  const give = (answer) => {
    const act = () => send(`alerts/${alert.id}`, { answer });
    const doubtful = answer === "caught" && lit === "innocent";
    const asks = doubtful && confirmFirst(t("count.catch_anyway", { player: alert.player }), label(answer), act);
    const picture = answer === "skip" && alert.kind === "suspicion" ? "wave" : PICTURES[answer];
    return button([icon(picture), label(answer)], asks || act, `answer-${answer}${answer === lit ? " lit" : ""}`);
  };
  const offered = choices(
    alert.kind === "choice" && choiceButtons(state, alert),
    alert.answers.map(give),
    alert.kind === "accusation" && !alert.binding && button([icon("close"), t("cancel")], () => send(`alerts/${alert.id}/cancel`)),
  );
  offered.classList.toggle("advised", alert.answers.includes(lit));
  return [
    alert.kind === "question" && cardButtons(state.cards, (card) => send(`moves/${alert.id}`, { ...alert.move, card })),
    alert.opinion && el("p", { id: "opinion" }, icon("eye"), el("span", {}, say(alert.opinion_ids))),
    countOffer(alert),
    offered,
  ];
}

function evidence(alert, speed) {
  if (alert.replay === "ready") return replayer(alert, hold, speed);
  if (alert.picture)
    return el("img", { className: "evidence", src: `/api/pictures/${alert.picture}.jpg`, alt: t("alert.picture") });
  return alert.replay === "making" && el("p", {}, t("alert.replay_coming"));
}

// For a hint, and for all that a scoreboard gets.
function showNote(state, alert) {
  const scoreboard = !state.device.guard;
  const says = alert && say(alert.turned_ids?.[recall("turned") ?? 0] ?? alert.says_ids);
  byId("note").hidden = !alert && !scoreboard;
  byId("note").className = alert ? "calling" : "";
  redraw(byId("note"), [alert?.id, says, scoreboard, state.device.guard_here], () => [
    alert && [
      el("h2", {}, t(`alert.${alert.kind}`), alert.player && [": ", name(alert.player)]),
      el("p", {}, says),
      !scoreboard && answers(state, alert),
    ],
    scoreboard && [
      !alert && el("p", {}, t(state.device.guard_here ? "scoreboard" : "scoreboard.away")),
      button([icon("shield"), t("scoreboard.take")], () => send("guard")),
    ],
  ]);
}

const frame = (...says) => [
  el("div", { className: "says" }, says),
  el("div", { id: "evidence" }),
  el("div", { className: "answers" }),
];

const parts = (alert) =>
  frame(
    el("h1", {}, el("b", {}, t(`alert.${alert.kind}`)), el("span", {}, creatureOf(alert.player), name(alert.player))),
    el("p", {}, choicePicture(alert), say(alert.says_ids)),
    el("div", { className: "when" }, el("span", { id: "ago" }), el("span", { id: "waiting" })),
  );

const ago = (seconds) =>
  seconds < JUST_NOW
    ? t("ago.now")
    : seconds < 60
      ? t("ago.seconds", { n: seconds })
      : t("ago.minutes", { n: Math.floor(seconds / 60) });

// It may come up under a finger that was on its way to something else.
function arrive(panel) {
  panel.style.pointerEvents = "none";
  setTimeout(() => (panel.style.pointerEvents = ""), SEEN_AFTER);
  scrollTo(0, 0);
}

// The guard's own accusation, then what the whole table is waiting for, then the rest. Of each, the newest.
const urgency = ({ kind }) => (kind === "accusation" ? 2 : ["foul", "lost"].includes(kind) ? 1 : 0);

function queueOf({ alerts, paused, alerts_wait: wait }) {
  const open = alerts.filter((it) => it.kind === "accusation" || !(paused || wait));
  // A hand that is being counted is not swept away by the next alert.
  const rank = (it) => urgency(it) + (it.id === head && (it.count || byId("sheet").open) ? 1.5 : 0);
  return open.sort((a, b) => rank(b) - rank(a) || b.id - a.id);
}

function showGotcha(state, panel) {
  const { gotcha } = state;
  redraw(panel, ["gotcha", gotcha.id, state.people], () => frame(gotchaTitle(state)));
  redraw(panel.querySelector(".answers"), [gotcha.cards, state.chore, state.handover], () => gotchaTasks(state));
  redraw(byId("evidence"), gotcha.replay, () => evidence(gotcha, GOTCHA_SPEED));
}

function showOne(state, panel, alert, waiting) {
  const { ago: seconds, replay, ...steady } = alert;
  redraw(panel, [alert.id, alert.kind, alert.player, alert.says, state.people], () => parts(alert));
  // Apart, so that a replay or another alert that arrives does not swap a button from under a finger.
  redraw(panel.querySelector(".answers"), steady, () => answers(state, alert));
  redraw(byId("evidence"), replay ?? null, () => evidence(alert));
  byId("ago").textContent = seconds === undefined || alert.kind === "accusation" ? "" : ago(seconds);
  const all = alert.kind !== "accusation" && button(t("alert.let_all_go"), () => send("let-go"), "quiet");
  redraw(byId("waiting"), waiting, () => waiting > 0 && [el("span", {}, t("alert.more", { n: waiting })), all]);
}

export function showAlert(state) {
  const queue = queueOf(state);
  const [alert, ...waiting] = state.device.guard ? queue.filter((it) => it.kind !== "hint") : [];
  const other = state.gotcha ? "gotcha" : state.handover && state.device.guard && "handover";
  const [kind, id] = alert ? [alert.kind, alert.id] : [other, `${other}${state.gotcha?.id}`];
  if (queue.some((it) => it.kind !== "accusation" && !heard.has(it.id))) chime();
  queue.forEach((it) => heard.add(it.id));
  showNote(state, alert ? null : queue[0]);
  const panel = Object.assign(byId("alert"), { hidden: !kind, className: kind || "" });
  byId("game").className = kind === "gotcha" ? "alerted catching" : kind ? "alerted" : "";
  if (kind && id !== head) arrive(panel);
  if (kind === "gotcha" && id !== head) gotchaTune();
  head = id;
  if (alert) showOne(state, panel, alert, waiting.length);
  else if (kind === "gotcha") showGotcha(state, panel);
  else redraw(panel, [kind, state.guard, state.people], () => kind && handover(state));
  panel.classList.toggle("no-evidence", byId("evidence")?.hasChildNodes() === false);
}
