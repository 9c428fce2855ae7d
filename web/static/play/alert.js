// The alert at the head of the queue, with its evidence and its answers. It stands beside the table.

import { send } from "../lib/api.js";
import { chime } from "../lib/sound-and-wake.js";
import { button, byId, choices, el, icon, name, redraw } from "../lib/dom.js";
import { recall } from "../lib/storage.js";
import { choiceButtons, choicePicture } from "./choice.js";
import { countOffer, hold } from "./count.js";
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
const heard = new Set();
let head = null;

function answers(state, alert) {
  const label = (answer) => t(`answer.${alert.kind}.${answer}`, {}, t(`answer.${answer}`));
  const give = (answer) =>
    button([icon(PICTURES[answer]), label(answer)], () => send(`alerts/${alert.id}`, { answer }), `answer-${answer}`);
  return [
    alert.kind === "question" && cardButtons(state.cards, (card) => send(`moves/${alert.id}`, { ...alert.move, card })),
    alert.opinion && el("p", { id: "opinion" }, icon("eye"), el("span", {}, say(alert.opinion_ids))),
    countOffer(alert),
    choices(
      alert.kind === "choice" && choiceButtons(state, alert),
      alert.answers.map(give),
      alert.kind === "accusation" && button([icon("close"), t("cancel")], () => send(`alerts/${alert.id}/cancel`)),
    ),
  ];
}

function evidence(alert) {
  if (alert.replay === "ready") return replayer(alert, hold);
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

const handover = ({ guard }) => [
  el("p", { className: "passing" }, icon("tablet"), icon("skip"), creatureOf(guard)),
  el("h1", {}, t("handover", { player: guard })),
  button([icon("shield"), t("handover.done")], () => send("handed-over"), "primary big"),
];

const parts = (alert) => [
  el(
    "div",
    { className: "says" },
    el("h1", {}, el("b", {}, t(`alert.${alert.kind}`)), el("span", {}, creatureOf(alert.player), name(alert.player))),
    el("p", {}, choicePicture(alert), say(alert.says_ids)),
    el("p", { id: "waiting" }),
  ),
  el("div", { id: "evidence" }),
  el("div", { className: "answers" }),
];

// It may come up under a finger that was on its way to something else.
function arrive(panel) {
  panel.style.pointerEvents = "none";
  setTimeout(() => (panel.style.pointerEvents = ""), SEEN_AFTER);
  scrollTo(0, 0);
}

export function showAlert(state) {
  // The guard's own accusation goes before what the camera has to say, and waits for nothing.
  const own = state.alerts.filter((it) => it.kind === "accusation");
  const queue = [...own, ...(state.paused || state.alerts_wait ? [] : state.alerts.filter((it) => !own.includes(it)))];
  const [alert, ...waiting] = state.device.guard ? queue.filter((it) => it.kind !== "hint") : [];
  const passing = !alert && state.handover && state.device.guard;
  if (queue.some((it) => !own.includes(it) && !heard.has(it.id))) chime();
  queue.forEach((it) => heard.add(it.id));
  showNote(state, alert ? null : queue[0]);
  const panel = Object.assign(byId("alert"), { hidden: !alert && !passing, className: alert?.kind ?? "handover" });
  byId("game").classList.toggle("alerted", !panel.hidden);
  if (alert && alert.id !== head) arrive(panel);
  head = alert?.id;
  const shown = alert ? [alert.id, alert.kind, alert.player, alert.says] : passing && state.guard;
  redraw(panel, [shown, state.people], () => (alert ? parts(alert) : passing && handover(state)));
  if (!alert) return;
  // Apart, so that a replay or another alert that arrives does not swap a button from under a finger.
  redraw(panel.querySelector(".answers"), { ...alert, replay: null }, () => answers(state, alert));
  redraw(byId("evidence"), alert.replay ?? null, () => evidence(alert));
  panel.classList.toggle("no-evidence", !byId("evidence").hasChildNodes());
  byId("waiting").textContent = waiting.length ? t("alert.more", { n: waiting.length }) : "";
}
