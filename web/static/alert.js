// The alert at the head of the queue, with its evidence and its answers.

import { send } from "./api.js";
import { button, byId, el, redraw } from "./dom.js";
import { replayer } from "./replay.js";
import { cardButtons } from "./sheets.js";

const TITLES = { suspicion: "Cheating?", accusation: "Accused", foul: "Foul", question: "Which card?", hint: "A hint" };

function answers(state, alert) {
  const labels = {
    caught: "Caught",
    innocent: alert.kind === "foul" ? "Innocent: let it stand" : "Innocent",
    accident: "Accident: put it back",
    "take-back": "Take it back",
    skip: alert.kind === "hint" ? "Let it go" : "Skip",
  };
  const answer = (choice) =>
    button(labels[choice], () => send(`alerts/${alert.id}`, { answer: choice }), choice === "caught" ? "danger" : "");
  return [
    alert.kind === "question" &&
      cardButtons(state, (card) => send(`moves/${alert.id}`, { player: alert.player, verb: "plays", card })),
    el("div", { className: "choices" }, alert.answers.map(answer)),
  ];
}

function evidence(alert) {
  if (alert.replay === "ready") return replayer(alert, () => send("hold"));
  if (alert.picture) return el("img", { className: "evidence", src: `/api/pictures/${alert.picture}.jpg`, alt: "What the camera saw" });
  return alert.replay === "making" && el("p", {}, "The replay is coming.");
}

export function showAlert(state) {
  // The guard's own accusation goes before what the camera has to say.
  const [alert, ...waiting] = [...state.alerts].sort((a, b) => (b.kind === "accusation") - (a.kind === "accusation"));
  const panel = Object.assign(byId("alert"), { hidden: !alert, className: alert?.kind ?? "" });
  byId("game").classList.toggle("judging", Boolean(alert?.player) && alert.kind !== "question");
  const last = waiting.at(-1)?.player;
  panel.dataset.waiting = waiting.length ? `${waiting.length} more${last ? `, last: ${last}` : ""}` : "";
  redraw(
    panel,
    alert ? { ...alert, replay: null } : null,
    () =>
      alert && [
        el("h2", {}, el("small", {}, TITLES[alert.kind]), alert.player ?? alert.says),
        alert.player && el("p", {}, alert.says),
        el("div", { id: "evidence" }),
        answers(state, alert),
      ],
  );
  // Apart, so that a replay that arrives does not swap a button from under a finger.
  if (alert) redraw(byId("evidence"), alert.replay ?? null, () => evidence(alert));
}
