// The alert at the head of the queue, with its evidence and its answers.

import { send } from "../lib/api.js";
import { chime } from "../lib/sound-and-wake.js";
import { button, byId, choices, el, icon, name, redraw } from "../lib/dom.js";
import { cardButtons } from "./moves.js";
import { replayer } from "./replay.js";
import { say, t } from "../lib/i18n.js";

const heard = new Set();

function answers(state, alert) {
  const label = (answer) => t(`answer.${alert.kind}.${answer}`, {}, t(`answer.${answer}`));
  const give = (answer) =>
    button(
      label(answer),
      () => send(`alerts/${alert.id}`, { answer }),
      answer === "caught" ? "danger" : answer === alert.answers[0] ? "primary" : "",
    );
  const move = state.moves.find((it) => it.id === alert.id);
  return [
    alert.kind === "question" && cardButtons(state.cards, (card) => send(`moves/${alert.id}`, { ...move, card })),
    choices(alert.answers.map(give)),
  ];
}

function evidence(alert) {
  if (alert.replay === "ready") return replayer(alert, () => send("hold"));
  if (alert.picture)
    return el("img", { className: "evidence", src: `/api/pictures/${alert.picture}.jpg`, alt: t("alert.picture") });
  return alert.replay === "making" && el("p", {}, t("alert.replay_coming"));
}

// A hint, and all that a scoreboard gets, leave the table in view.
function showNote(state, alert) {
  const scoreboard = !state.device.guard;
  byId("note").hidden = !alert && !scoreboard;
  byId("note").className = alert ? "calling" : "";
  redraw(byId("note"), [alert?.id, alert?.says, scoreboard, state.device.guard_here], () => [
    alert && [
      el("h2", {}, t(`alert.${alert.kind}`), alert.player && [": ", name(alert.player)]),
      el("p", {}, say(alert.says_ids)),
      !scoreboard && answers(state, alert),
    ],
    scoreboard && [
      !alert && el("p", {}, t(state.device.guard_here ? "scoreboard" : "scoreboard.away")),
      button([icon("shield"), t("scoreboard.take")], () => send("guard")),
    ],
  ]);
}

export function showAlert(state) {
  // The guard's own accusation goes before what the camera has to say.
  const queue = state.paused
    ? []
    : [...state.alerts].sort((a, b) => (b.kind === "accusation") - (a.kind === "accusation"));
  const [alert, ...waiting] = state.device.guard ? queue.filter((it) => it.kind !== "hint") : [];
  if (queue.some((it) => it.kind !== "accusation" && !heard.has(it.id))) chime();
  queue.forEach((it) => heard.add(it.id));
  showNote(state, alert ? null : queue[0]);
  const panel = Object.assign(byId("alert"), { hidden: !alert, className: alert?.kind ?? "" });
  for (const covered of byId("game").querySelectorAll("#board, aside")) covered.inert = Boolean(alert);
  redraw(
    panel,
    alert ? { ...alert, replay: null } : null,
    () =>
      alert && [
        el(
          "div",
          { className: "says" },
          el("h1", {}, el("small", {}, icon("warning"), t(`alert.${alert.kind}`)), name(alert.player)),
          el("p", {}, say(alert.says_ids)),
          el("p", { id: "waiting" }),
        ),
        el("div", { id: "evidence" }),
        el("div", { className: "answers" }, answers(state, alert)),
      ],
  );
  if (!alert) return;
  // Apart, so that a replay or another alert that arrives does not swap a button from under a finger.
  redraw(byId("evidence"), alert.replay ?? null, () => evidence(alert));
  panel.classList.toggle("no-evidence", !byId("evidence").hasChildNodes());
  byId("waiting").textContent = waiting.length
    ? t("alert.more", { n: waiting.length, player: waiting[waiting.length - 1].player })
    : "";
}
