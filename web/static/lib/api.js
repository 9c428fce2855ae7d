// The line to the laptop: the state comes in, and taps go out.

import { closeSheet, toast } from "./dom.js";
import { say, t } from "./i18n.js";

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function timeout(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

let current = null;
let lost = false;
let show = () => {};
const underWay = new Set();

export const latest = () => current;

export async function ask(path, options = {}, patience = 8000) {
  const signal = timeout(patience);
  const [response, answer] = await fetch(`/api/${path}`, { signal, ...options })
    .then(async (it) => [it, await it.json()])
    .catch(() => {
      throw Object.assign(new Error(t("lost")), { lost: true });
    });
  if (!response.ok) throw new Error(say(answer.error_ids ?? answer.error));
  return answer;
}

export const post = (path, body = {}, headers = {}) =>
  ask(
    path,
    { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) },
    60000,
  );

function take(state) {
  // An answer to a tap can overtake an older one that is still on its way. A restarted laptop counts anew.
  if (current && !lost && state.revision < current.revision) return;
  [current, lost] = [state, false];
  show(state);
}

export async function follow(onState, onLost) {
  show = onState;
  for (;;) {
    const state = await ask(current && !lost ? `state?after=${current.revision}` : "state", {}, 5000).catch((error) => {
      lost = true;
      onLost(error.message);
    });
    if (state) take(state);
    else await pause(1000);
  }
}

// Resolves to whether the laptop took the command. One that got no answer is sent again, and counts once.
export async function send(path, body = {}) {
  const tap = JSON.stringify([path, body]);
  if (underWay.has(tap)) return false;
  underWay.add(tap);
  closeSheet();
  const key = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(3)).join("-") };
  const attempt = (left) =>
    post(path, body, key).catch(async (error) => {
      if (!error.lost || !left) throw error;
      await pause(700);
      return attempt(left - 1);
    });
  const state = await attempt(2).catch((error) => toast(error.message));
  underWay.delete(tap);
  if (state) take(state);
  return Boolean(state);
}

// One picture at a time: unlike an MJPEG stream, this cannot freeze or pin a server thread.
export async function playLive(picture, query = "") {
  for (;;) {
    if (!document.hidden && picture.offsetParent && current?.camera.size && !picture.closest("[inert]")) {
      const loaded = new Promise((resolve) => {
        picture.onload = () => resolve(true);
        picture.onerror = () => resolve(false);
      });
      picture.src = `/api/live.jpg?${query}${Date.now()}`;
      if (!(await Promise.race([loaded, pause(3000)]))) await pause(1000);
    }
    await pause(160);
  }
}
