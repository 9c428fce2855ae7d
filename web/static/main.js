import { follow, playLive, send } from "./api.js";
import { byId, closeSheet } from "./dom.js";
import { showAlert } from "./alert.js";
import { showHistory, showLabels, showSeats } from "./panels.js";
import { showSetup } from "./setup.js";
import { showGames, showHelp, showPairing } from "./sheets.js";
import { showStage } from "./stage.js";

let state;

const showTrouble = (text) => Object.assign(byId("trouble"), { textContent: text ?? "", hidden: !text });

function setUp() {
  closeSheet();
  byId("setup").hidden = false;
  showSetup(
    () => state,
    () => {
      byId("setup").hidden = true;
      show(state);
    },
  );
  show(state);
}

function show(next) {
  state = next;
  showTrouble([state.camera.trouble, ...state.warnings].filter(Boolean).join(" "));
  byId("recording").hidden = !state.recording;
  if (state.phase === "setup" && byId("setup").hidden) return setUp();
  const settingUp = !byId("setup").hidden;
  for (const id of ["game", "undo", "menu", "help"]) byId(id).hidden = settingUp;
  if (settingUp) return;
  byId("help").textContent = `Help: ${state.help}`;
  byId("undo").disabled = state.moves.length === 0;
  for (const panel of [showStage, showSeats, showAlert, showLabels, showHistory]) panel(state);
}

byId("undo").onclick = () => send("undo");
byId("help").onclick = () => showHelp(state);
byId("pair").onclick = showPairing;
byId("menu").onclick = () => showGames(state, setUp);
follow(show, showTrouble);
playLive(document.querySelector("#live img"));
