// The line to the laptop: the state comes in, and taps go out.

import { closeSheet, el, openSheet, toast } from "./dom.js";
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
  if (!response.ok) throw Object.assign(new Error(say(answer.error_ids ?? answer.error)), { status: response.status });
  return answer;
}

export const post = (path, body = {}, headers = {}, patience = 60000) =>
  ask(
    path,
    { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) },
    patience,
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
      onLost(error);
    });
    if (state) take(state);
    else await pause(1000);
  }
}

const KEEP_TRYING = 20000;
// These may have to prepare a deck or open a camera first.
const SLOW = ["table", "games", "cameras"];

// Resolves to whether the laptop took the command. One that got no answer is sent again, and counts once.
// Meanwhile the page takes no other tap, as that would be made on a game that is about to change.
export async function send(path, body = {}, { keepsSheet = false } = {}) {
  const tap = JSON.stringify([path, body]);
  if (underWay.has(tap)) return false;
  underWay.add(tap);
  document.body.classList.add("sending");
  if (!keepsSheet) closeSheet();
  const key = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(3)).join("-") };
  const [command, until] = [{ ...body, game_revision: current?.game_revision }, Date.now() + KEEP_TRYING];
  const attempt = () =>
    post(path, command, key, SLOW.includes(path) ? 120000 : KEEP_TRYING / 2).catch(async (error) => {
      if (!error.lost || Date.now() > until) throw error;
      await pause(700);
      return attempt();
    });
  const state = await attempt().catch((error) =>
    error.lost ? openSheet(t("unsent"), el("p", {}, t("unsent.says"))) : toast(error.message),
  );
  underWay.delete(tap);
  document.body.classList.toggle("sending", underWay.size > 0);
  if (state) take(state);
  return Boolean(state);
}

// A link that says in words why its file cannot be had.
export function saveLink(href, label) {
  const onclick = async (event) => {
    event.preventDefault();
    const response = await fetch(href).catch(() => null);
    if (response?.ok) location.assign(href);
    else toast(response ? say((await response.json()).error_ids) : t("lost"));
  };
  return el("a", { className: "button", href, onclick }, label);
}

// Safari's media player does not share the page's exception for our certificate, so the page fetches for it.
export async function inMemory(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(t("lost"));
  return URL.createObjectURL(await response.blob());
}

// One picture at a time: unlike an MJPEG stream, this cannot freeze or pin a server thread.
// A game's picture is masked about three times a second, so asking more often brings the same one.
export async function playLive(picture, address = "live.jpg?", every = 280) {
  for (;;) {
    if (!document.hidden && picture.offsetParent && current?.camera.size) {
      const loaded = new Promise((resolve) => {
        picture.onload = () => resolve(true);
        picture.onerror = () => resolve(false);
      });
      picture.src = `/api/${address}${Date.now()}`;
      if (!(await Promise.race([loaded, pause(3000)]))) await pause(1000);
    }
    await pause(every);
  }
}
