// The page says aloud what the whole table may know. It never speaks of a suspicion, a hint or a hunch.

import { language, say, t } from "../lib/i18n.js";
import { recall } from "../lib/storage.js";
import { countMeans, shouldHold } from "./count.js";

const PUBLIC = ["foul", "question", "choice", "lost", "accusation"];

const USUAL = { en: "en-GB", nl: "nl-NL" };
const plain = (tag) => tag.replace("_", "-").toLowerCase();

// A voice that is not local would send the names to its maker. Android calls every voice local, installed or
// not, and Apple lists Flemish before Dutch. So the device's own language comes first: that one is installed.
export function ownVoice() {
  const voices = window.speechSynthesis?.getVoices() ?? [];
  const local = voices.filter((voice) => voice.localService && plain(voice.lang).split("-")[0] === language);
  const fitting = [...navigator.languages, USUAL[language]]
    .map((tag) => local.filter((voice) => plain(voice.lang) === plain(tag)))
    .concat([local])
    .find((some) => some.length);
  return fitting?.find((voice) => voice.default) ?? fitting?.[0];
}

// Unless it is chosen, one screen speaks: the guard's, and a tablet rather than the laptop.
export const speaks = ({ device }) => recall("voice") ?? (device.guard && !(device.laptop && device.tablets > 0));

let wanted = false;
let said = [];

export function speak(lines, { interrupts = true } = {}) {
  const voice = wanted && lines.length > 0 && ownVoice();
  if (!voice) return;
  if (interrupts) speechSynthesis.cancel();
  for (const line of lines)
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(line), { voice, lang: voice.lang }));
}

// iOS says nothing until it has spoken during a tap.
export const unlockVoice = () => window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));

function alertLines(alert) {
  const says = say(alert.says_ids);
  if (alert.kind === "foul") return [`${t("alert.foul")}: ${alert.player}. ${says}`];
  return [says, alert.count ? countMeans(alert) : "should" in alert && shouldHold(alert)];
}

function tableLines(state) {
  const { phase, winner, turn, checklist, question } = state;
  if (state.paused) return [t("paused")];
  if (phase === "over") return [winner ? t("recap.wins", { player: winner }) : t("recap.over")];
  if (phase === "ending") return [winner ? t("voice.has_won", { player: winner }) : t("ending.alone")];
  if (phase === "dealing") return state.deal ? [t("deal.give", { n: state.deal }), t("deal.starts", { player: turn })] : [];
  if (state.chore) return [say(state.chore_ids)];
  if (state.handover) return [t("handover", { player: state.guard })];
  if (checklist) return checklist.tasks.map((task) => `${task.player}: ${say(task.says_ids)}`);
  if (question) return [t(`question.${question.about}.asks`)];
  return [turn && `${t("turn", { player: turn })}. ${say(state.advice_ids)}`.trim()];
}

// The table hears whose turn it is, whatever is open on the guard's screen.
export function speakUp(state) {
  wanted = speaks(state);
  const alerts = state.alerts_wait ? [] : state.alerts.filter((it) => PUBLIC.includes(it.kind));
  const lines = [...alerts.flatMap(alertLines), ...tableLines(state)].filter(Boolean);
  // A turn does not cut a foul short.
  speak(lines.filter((line) => !said.includes(line)), { interrupts: !alerts.length });
  said = lines;
}
