// The guided set-up, step by step.

import { latest, send } from "../lib/api.js";
import { button, byId, closeSheet, confirmFirst, el, icon, redraw, toast } from "../lib/dom.js";
import { hasDeck, hasPiles } from "../lib/games.js";
import { t } from "../lib/i18n.js";
import { closeVideo, command, followWhile, look, upload, video } from "../video/opened.js";
import { recapStep, showProgress, videoStep } from "../video/steps.js";
import { begin, beginVideo, corrections, draft, isQuick, leaveVideo, save, setUpVideo, tableIsLaid } from "./draft.js";
import { gameStep, playersStep, tableFile } from "./game-steps.js";
import { cameraStep, practiceStep, tableStep } from "./view-steps.js";

const STEPS = {
  camera: cameraStep,
  video: videoStep,
  table: tableStep,
  players: playersStep,
  game: gameStep,
  practice: practiceStep,
  recap: recapStep,
};
// These may hold no button by which a keyboard could scroll them.
const SCROLLS = ["practice", "recap"];
let edition = 0;

function steps() {
  const needless = {
    camera: draft.video,
    video: !draft.video,
    recap: !draft.video,
    table: draft.byTaps,
    game: isQuick(),
    practice: draft.video || draft.byTaps || !hasPiles(draft.game) || !["setup", "dealing"].includes(latest().phase),
  };
  return Object.keys(STEPS).filter((step) => !needless[step]);
}

// Draws the step again, with this change to the draft.
function redo(change = {}) {
  save(change);
  edition += 1;
  document.dispatchEvent(new Event("refresh"));
}

export function openSetup() {
  closeSheet();
  begin(latest().table, latest().camera.table, latest().view_changed);
  redo({ stays: true });
}

// A browser does not know the type of every video.
const isVideo = ({ type, name }) => type.startsWith("video/") || /\.(mov|mp4|m4v|avi|webm|mkv|mts)$/i.test(name);

// With a `file` that was dropped; or else where the video that is open has got to.
export async function openVideo(file) {
  if (file && !isVideo(file)) return toast(t("drop.no_video", { x: file.name }));
  if (!(await look().catch((error) => toast(error.message)))) return;
  closeSheet();
  if (file || !draft.video) beginVideo(latest().table);
  if (file) upload(file);
  redo();
}

const isWatched = () => ["watching", "done"].includes(video.stage);

// The laptop knows how far the video is: it may have restarted, or another screen may have gone on.
function followVideo() {
  followWhile(() => draft.open && draft.video);
  if (!video.limits) return;
  if (video.id !== draft.videoId) save({ videoId: video.id, step: "video", outline: null });
  if (isWatched()) save({ step: "recap" });
  else if (video.stage !== "ready" || (draft.step === "recap" && !video.trouble)) save({ step: "video" });
}

function leave() {
  closeSheet();
  leaveVideo();
  redo();
}

const dropVideo = () => closeVideo().then(leave);

const videoCommand = (path, body) => command(`video/${path}`, body).catch((error) => toast(error.message));

// The laptop knows how it was set up, also if that was on another screen.
async function backFromRecap() {
  const { id, table } = video;
  closeSheet();
  if (!(await videoCommand("stop"))) return;
  if (table) setUpVideo(table);
  redo({ videoId: id, step: draft.outline ? steps()[steps().indexOf("recap") - 1] : "video" });
}

const recapButtons = () => [
  button(t("back"), video.stage === "done" ? confirmFirst(t("video.back.sure"), t("back"), backFromRecap) : backFromRecap, "big"),
  isWatched() && button(t("video.later"), leave, "big"),
  button(t("video.close"), isWatched() ? confirmFirst(t("video.close.sure"), t("video.close"), dropVideo) : dropVideo, "big", {
    id: "next",
  }),
];

export function isSettingUp(state) {
  if (state.phase === "setup" && (!draft.open || draft.step === "practice")) begin(null);
  // Another device has finished the first set-up, or has started the game.
  const overtaken = state.table && (draft.step === "practice" ? state.phase !== "dealing" : !draft.stays);
  if (draft.open && overtaken) save({ open: false });
  return Boolean(draft.open);
}

async function next({ target }) {
  target.disabled = true;
  const problem = await STEPS[draft.step].problem?.();
  target.disabled = false;
  Object.assign(byId("problem"), { textContent: problem || "", hidden: !problem });
  if (problem) return;
  const following = steps()[steps().indexOf(draft.step) + 1];
  if (following === "recap") {
    target.disabled = true;
    const begun = await videoCommand("watch", tableFile());
    target.disabled = false;
    return begun && redo({ step: following });
  }
  if (draft.step === (isQuick() ? "players" : "game")) {
    save({ stays: true });
    target.disabled = true;
    const saved = await send("table", { ...tableFile(), corrected: corrections() });
    target.disabled = false;
    if (!saved) return;
    tableIsLaid();
  }
  const goesOn = following && (following !== "practice" || latest().phase === "dealing");
  if ([draft.step, goesOn && following].includes("practice")) await send("practice", { on: Boolean(goesOn) });
  redo(goesOn ? { step: following } : { open: false });
}

// Once a new table is laid, there is no way back to none, or to one that the camera no longer sees.
const canCancel = ({ table }) => (draft.laid ? draft.tableWas && !draft.viewChanged : table);

// A camera has to run to be tried out, and a table has to be laid to be practised at. Both are taken back here.
async function cancel() {
  const id = draft.cameraWas;
  if (id && id !== latest().camera.table) await send("cameras", { id });
  if (draft.laid && latest().phase === "dealing") {
    if (!(await send("table", { ...draft.tableWas, corrected: Object.fromEntries(draft.firstNames) }))) return;
  }
  redo({ open: false });
}

function back() {
  if (draft.step === "practice") send("practice", { on: false });
  redo({ step: steps()[steps().indexOf(draft.step) - 1] });
}

export function showSetup(state) {
  if (draft.video) followVideo();
  const step = STEPS[draft.step];
  redraw(byId("setup"), [edition, draft.step, step.watches?.(state)], () => {
    const at = steps().indexOf(draft.step);
    const finish = hasDeck(draft.game) && ["setup", "dealing"].includes(state.phase) ? "setup.finish" : "setup.finish.quick";
    const marker = (key, index) =>
      el(
        "li",
        { ariaCurrent: index === at ? "step" : null },
        el("b", {}, index < at ? icon("check") : index + 1),
        el("span", {}, t(`setup.${key}`)),
      );
    const onward = steps()[at + 1] === "recap" ? "video.watch" : at === steps().length - 1 ? finish : "next";
    const buttons = () => [
      at > 0 && button(t("back"), back, "big"),
      (canCancel(state) || draft.video) && draft.step !== "practice" && button(t("cancel"), draft.video ? dropVideo : cancel, "big"),
      el("p", { id: "problem", className: "finding", role: "alert", hidden: true }),
      button(t(onward), next, "primary big", { id: "next" }),
    ];
    return [
      el(
        "div",
        { className: "top" },
        el("h1", {}, t(`setup.${draft.step}.title`)),
        el("ol", { className: "stepper" }, steps().map(marker)),
      ),
      el("div", { className: `step ${draft.step}`, ...(SCROLLS.includes(draft.step) && { tabIndex: 0 }) }, step.draw(state, redo)),
      el("div", { className: "bottom" }, draft.step === "recap" ? recapButtons() : buttons()),
    ];
  });
  showProgress();
}
