// The phone's page: it films, and sends the laptop one JPEG after another, whatever happens in between.

import "./lib/old-safari.js";
import { pause, timeout } from "./lib/api.js";
import { stayAwake, watchOverScreen } from "./lib/sound-and-wake.js";
import { say, t } from "./lib/i18n.js";
import { keep, recall } from "./lib/storage.js";
import { drawFrame } from "./lib/turned-frames.js";

const BETWEEN_FRAMES = 100;
const MOST_UNDER_WAY = 2;
const LONGEST_SIDE = 1920;
const QUALITY = 0.85;

const role = new URLSearchParams(location.search).get("role") === "floor" ? "floor" : "table";
const [video, again] = [document.querySelector("video"), document.getElementById("again")];
const canvas = document.createElement("canvas");
const track = () => video.srcObject?.getVideoTracks()[0];
// It tells this phone from an old tab on another, also after a reload.
const sender = recall("sender") ?? Math.random().toString(36).slice(2);
keep("sender", sender);
let underWay = 0;
let refused = false;

function tell(text) {
  const status = document.getElementById("status");
  if (status.textContent !== text) status.textContent = text;
}

const post = (path, type, body) =>
  fetch(`/api/${path}`, { method: "POST", headers: { "Content-Type": type }, body, signal: timeout(4000) });

// A browser reloads an old tab by itself, so only a tap takes a running game's camera.
async function offerCamera(tapped) {
  [again.hidden, refused] = [true, false];
  if (track()?.muted) track().stop();
  await post("cameras", "application/json", JSON.stringify({ role, id: "phone", sender, tapped })).catch(() => {});
}

// A locked screen ends the track, or mutes it for a while. Asking anew would bring back iOS's question,
// with nobody near the phone to answer it. So a muted track is waited for, until someone taps.
async function film() {
  while (track()?.readyState === "live" && track().muted) {
    again.hidden = false;
    tell(t("phone.busy"));
    await pause(BETWEEN_FRAMES);
  }
  if (track()?.readyState === "live") return video.paused ? video.play() : undefined;
  const wanted = {
    facingMode: "environment",
    width: { ideal: 1920 },
    height: { ideal: 1080 },
    frameRate: { ideal: 20 },
  };
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wanted });
  await video.play();
  stayAwake();
  await pause(500);
}

// On Android, toBlob waits up to four seconds for an idle moment.
function jpeg() {
  const text = atob(canvas.toDataURL("image/jpeg", QUALITY).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

async function sendFrame() {
  const taken = Date.now() / 1000;
  drawFrame(canvas, video, LONGEST_SIDE);
  const response = await post(`frames?role=${role}&taken=${taken}&sender=${sender}`, "image/jpeg", jpeg());
  const answer = await response.json();
  again.hidden = Boolean(answer.wanted || answer.error);
  tell(
    answer.error
      ? say(answer.error_ids)
      : t(answer.wanted ? "phone.sending" : "phone.unused", { size: `${canvas.width}×${canvas.height}` }),
  );
  if (!answer.wanted) await pause(1000);
}

async function keepSending() {
  for (let due = 0; ; await pause(due - performance.now())) {
    due = Math.max(due + BETWEEN_FRAMES, performance.now() + 10);
    if (document.hidden || refused) continue;
    try {
      await film();
    } catch (error) {
      refused = error.name === "NotAllowedError" || !navigator.mediaDevices;
      again.hidden = !refused;
      tell(t(refused ? "phone.refused" : "phone.busy"));
      await pause(1000);
      continue;
    }
    if (underWay >= MOST_UNDER_WAY || !video.videoWidth) continue;
    underWay += 1;
    sendFrame()
      .catch(async () => {
        tell(t("lost"));
        await pause(500);
      })
      .finally(() => (underWay -= 1));
  }
}

document.querySelector("h1").textContent = t(`phone.${role}`);
document.getElementById("advice").textContent = t(`phone.${role}.advice`);
Object.assign(again, { textContent: t("phone.use"), onclick: () => offerCamera(true) });
tell(t("phone.allow"));
watchOverScreen();
offerCamera(false).then(keepSending);
