import "./lib/old-safari.js";
import * as gameParts from "/games/parts.js";
import { useParts } from "./lib/games.js";
import { showAlert } from "./play/alert.js";
import { follow, latest, playLive, send } from "./lib/api.js";
import { unlockSound, watchOverScreen } from "./lib/sound-and-wake.js";
import { button, byId, closeOutdatedSheet, closeSheet, coverTap, el, fill, icon, redraw, useDeck } from "./lib/dom.js";
import { showNewCard } from "./decks/new-card.js";
import { showMenu, showRules } from "./menu/menu.js";
import { showLive } from "./play/live.js";
import { detailsAreShown, showHistory, toggleDetails } from "./play/moves.js";
import { showPairing } from "./menu/pairing.js";
import { showRecap } from "./play/recap.js";
import { showBlindSpots } from "./play/blind.js";
import { onDroppedFile } from "./video/drop.js";
import { showSeats } from "./play/seats.js";
import { cameFrom, leaveDemo } from "./setup/demo.js";
import { draft, leaveVideo } from "./setup/draft.js";
import { isSettingUp, openSetup, openVideo, showSetup } from "./setup/wizard.js";
import { showStage } from "./play/board.js";
import { undoDeed } from "./play/undo.js";
import { speakUp, unlockVoice } from "./play/voice.js";
import { say, t } from "./lib/i18n.js";

function showTrouble(text) {
  if (!byId("goodbye").hidden) return;
  Object.assign(byId("trouble"), { hidden: !text }).replaceChildren(icon("warning"), text);
}

function showLost({ message, status }) {
  if (status !== 403) return showTrouble(message);
  if (!byId("goodbye").hidden) return;
  closeSheet();
  for (const id of ["game", "recap", "setup", "tools", "trouble"]) byId(id).remove();
  const steps = ["open", "scan", "laptop"].map((key) => el("p", {}, t(`unpaired.${key}`)));
  fill(Object.assign(byId("goodbye"), { hidden: false }), el("h1", {}, t("unpaired")), steps);
}

function showTools(state, inGame) {
  const tool = (picture, key, onclick, more) => button([icon(picture), el("span", {}, t(key))], onclick, "", more);
  const running = inGame && ["playing", "ending"].includes(state.phase);
  const alone = state.device.laptop && !state.device.tablets && !running;
  const [canUndo, canRedo] = [Boolean(state.undo), inGame && Boolean(state.redo)];
  redraw(byId("tools"), [inGame, running, state.paused, alone, canUndo, canRedo, detailsAreShown(), state.phase], () => [
    cameFrom ? tool("door", "demo.leave", leaveDemo) : alone && tool("tablet", "pair.title", showPairing),
    canRedo && tool("redo", "redo", () => undoDeed("redo")),
    inGame && tool("undo", "undo", () => undoDeed("undo"), { disabled: !canUndo }),
    running && !state.paused && tool("pause", "pause", () => send("pause")),
    running && tool("list", "moves.tool", toggleDetails, { ariaPressed: detailsAreShown() }),
    inGame && tool("rules", "rules", () => showRules(latest())),
    tool("menu", "menu", () => showMenu(latest())),
  ]);
}

// A game that starts, or an alert, calls the guard back from a video.
let called = null;

function callBackFromVideo({ phase, alerts = [], device }) {
  const calls = [["playing", "ending"].includes(phase), Math.max(0, ...alerts.map((it) => it.id))];
  if (draft.video && device.guard && called && calls.some((it, index) => it > called[index])) leaveVideo();
  called = calls;
}

const showAside = () => (byId("aside").hidden = [...byId("aside").children].every((it) => it.hidden));

let game;

function show(state = latest()) {
  if (!byId("goodbye").hidden) return;
  closeOutdatedSheet(state);
  callBackFromVideo(state);
  useDeck(state.deck_edition ?? "", state.stand_ins);
  showTrouble(say([...state.camera.trouble_ids, ...state.warnings_ids]));
  Object.assign(byId("recording"), { hidden: !state.recording, textContent: t("recording") });
  const screen = isSettingUp(state) ? "setup" : state.phase === "over" ? "recap" : "game";
  // What a sheet was about to do was meant for the game that has gone, unless it is about no one game.
  if (screen !== "setup" && game && state.game !== game && !document.querySelector(".games, .pairing")) closeSheet();
  game = state.game;
  for (const id of ["setup", "recap", "game"]) byId(id).hidden = id !== screen;
  showTools(state, screen !== "setup");
  const panels = {
    setup: [showSetup],
    recap: [showRecap],
    game: [showStage, showSeats, showBlindSpots, showAlert, showNewCard, showLive, showHistory, showAside],
  };
  for (const panel of panels[screen]) panel(state);
  if (screen !== "setup") speakUp(state);
}

useParts(gameParts);
document.addEventListener("refresh", () => show());
document.addEventListener("set-up", openSetup);
document.addEventListener("open-video", () => openVideo());
onDroppedFile(openVideo);
document.addEventListener("click", unlockSound);
document.addEventListener("click", unlockVoice, { once: true });
// Stepping through a replay takes quick taps on one button.
const isCommand = (target) => target.closest("button") && !target.closest(".controls, .handle");
document.addEventListener("click", (tap) => isCommand(tap.target) && coverTap(tap), true);
watchOverScreen();
follow(show, showLost);
playLive(Object.assign(document.querySelector("#live img"), { alt: t("live") }));
