// The first and the last step of opening a video. Between them its table is set up like any other.

import { saveLink } from "../lib/api.js";
import { button, byId, choices, el, fill, icon, toast } from "../lib/dom.js";
import { t, say } from "../lib/i18n.js";
import { story } from "../play/recap.js";
import { save } from "../setup/draft.js";
import { figure } from "../setup/figure.js";
import { quickStart } from "../setup/view-steps.js";
import { command, sending, upload, video } from "./opened.js";
import { clock, timeline } from "./timeline.js";

const JUMPS = [-10, -2, 2, 10, 60];

const progress = (label) =>
  el(
    "div",
    { className: "progress" },
    el("h2", {}, label),
    el("progress", { id: "video-bar", ariaLabel: label }),
    el("p", { id: "video-count" }),
  );

// In place, so that no button is swapped from under a finger.
export function showProgress() {
  const [bar, { stage, received, reached, start, seconds, waits }] = [byId("video-bar"), video];
  if (!bar) return;
  if (stage === "watching") {
    // A browser's own recording does not state its length.
    if (seconds) bar.value = (reached - start) / (seconds - start);
    const count = seconds ? t("video.of", { n: clock(reached), m: clock(seconds) }) : clock(reached);
    byId("video-count").textContent = waits ? t("video.waits") : count;
  } else {
    bar.value = received ?? 0;
    byId("video-count").textContent = `${Math.floor(100 * bar.value)}%`;
  }
}

function picker() {
  const input = el("input", { type: "file", accept: "video/*,.mov,.mp4,.avi,.webm,.mkv", hidden: true });
  input.onchange = () => input.files[0] && upload(input.files[0]);
  const { gigabytes, hours } = video.limits ?? {};
  return el(
    "div",
    { className: "drop" },
    icon("film"),
    video.stage === "uploading" && el("p", { className: "finding" }, t("video.broke_off")),
    el("p", {}, t("video.drop")),
    button(t("video.pick"), () => input.click(), "primary big"),
    input,
    hours && el("small", {}, t("video.limits", { n: gigabytes, m: hours })),
  );
}

function jumps() {
  const jump = (seconds) =>
    button(
      `${seconds < 0 ? "−" : "+"}${Math.abs(seconds)} s`,
      async () => {
        row.disabled = true;
        save({ outline: null });
        const second = Math.max(0, Math.round(video.start + seconds));
        await command("video/start", { second }).catch((error) => toast(error.message));
        row.disabled = false;
      },
      "",
      { disabled: seconds < 0 && video.start < 1 },
    );
  const row = el("fieldset", { className: "controls" }, choices(JUMPS.map(jump)));
  return row;
}

export const videoStep = {
  watches: () => [video.stage, video.id, video.start, Boolean(sending), video.limits],
  draw(_, redo) {
    if (sending) return el("div", { className: "whole" }, progress(t("video.sending")));
    if (video.stage !== "ready")
      return [picker(), el("div", {}, el("p", {}, t("video.says")), el("p", { className: "dim" }, t("video.kept")))];
    return [
      figure(),
      el(
        "div",
        {},
        el("h2", {}, t("video.starts", { n: clock(video.start) })),
        el("p", {}, t("video.starts.says")),
        jumps(),
        quickStart(redo),
      ),
    ];
  },
  problem: () => video.stage !== "ready" && t(sending ? "video.sending" : "video.none"),
};

export const recapStep = {
  watches: () => [video.stage, video.trouble],
  draw() {
    const trouble = video.trouble && el("p", { className: "finding", role: "alert" }, icon("warning"), say(video.trouble_ids));
    const whole = (...content) => el("div", { className: "whole" }, content);
    if (video.stage === "watching") return whole(progress(t("video.watching")), el("p", { className: "dim" }, t("video.meanwhile")));
    if (video.stage !== "done") return whole(trouble);
    const told = el("div");
    story("video", timeline()).then((it) => fill(told, it));
    return whole(
      video.winner && el("h2", {}, t("recap.wins", { player: video.winner })),
      trouble,
      told,
      choices(saveLink("/api/games/video.txt", t("games.export"))),
    );
  },
};
