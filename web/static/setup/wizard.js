// The guided set-up, step by step.

import { latest, send } from "../lib/api.js";
import { button, byId, closeSheet, el, icon, redraw } from "../lib/dom.js";
import { hasDeck, hasPiles } from "../lib/games.js";
import { t } from "../lib/i18n.js";
import { begin, draft, isQuick, save } from "./draft.js";
import { gameStep, playersStep, tableFile } from "./game-steps.js";
import { cameraStep, practiceStep, tableStep } from "./view-steps.js";

const STEPS = { camera: cameraStep, table: tableStep, players: playersStep, game: gameStep, practice: practiceStep };
let edition = 0;

function steps() {
  const needless = {
    table: draft.byTaps,
    game: isQuick(),
    practice: draft.byTaps || !hasPiles(draft.game) || !["setup", "dealing"].includes(latest().phase),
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
  begin(latest().table, latest().camera.table);
  redo({ stays: true });
}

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
  if (draft.step === (isQuick() ? "players" : "game")) {
    save({ stays: true });
    target.disabled = true;
    const saved = await send("table", tableFile());
    target.disabled = false;
    if (!saved) return;
  }
  const goesOn = following && (following !== "practice" || latest().phase === "dealing");
  if ([draft.step, goesOn && following].includes("practice")) await send("practice", { on: Boolean(goesOn) });
  redo(goesOn ? { step: following } : { open: false });
}

// A camera has to run to be tried out, so that choice alone is made at once, and taken back here.
async function cancel() {
  const id = draft.cameraWas;
  if (id && id !== latest().camera.table) await send("cameras", { id });
  redo({ open: false });
}

export function showSetup(state) {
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
    return [
      el(
        "div",
        { className: "top" },
        el("h1", {}, t(`setup.${draft.step}.title`)),
        el("ol", { className: "stepper" }, steps().map(marker)),
      ),
      el("div", { className: `step ${draft.step}` }, step.draw(state, redo)),
      el(
        "div",
        { className: "bottom" },
        at > 0 && button(t("back"), () => redo({ step: steps()[at - 1] }), "big"),
        state.table && draft.step !== "practice" && button(t("cancel"), cancel, "big"),
        el("p", { id: "problem", className: "finding", role: "alert", hidden: true }),
        button(t(at === steps().length - 1 ? finish : "next"), next, "primary big", { id: "next" }),
      ),
    ];
  });
}
