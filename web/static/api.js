// The line to the laptop: the state comes in, and taps go out.

import { closeSheet, toast } from "./dom.js";

const LOST = "No connection to the laptop. Trying again.";
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let current = null;
let show = () => {};

export async function ask(path, options = {}) {
  const response = await fetch(`/api/${path}`, { signal: AbortSignal.timeout(15000), ...options }).catch(() => {
    throw new Error(LOST);
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function take(state) {
  // An answer to a tap can overtake an older one that is still on its way.
  if (current && state.revision < current.revision) return;
  current = state;
  show(state);
}

export async function follow(onState, onLost) {
  show = onState;
  for (;;) {
    try {
      take(await ask(current ? `state?after=${current.revision}` : "state"));
    } catch (error) {
      current = null;
      onLost(error.message);
      await pause(1000);
    }
  }
}

// Resolves to whether the laptop took the command.
export async function send(path, body = {}) {
  closeSheet();
  try {
    const headers = { "Content-Type": "application/json" };
    take(await ask(path, { method: "POST", headers, body: JSON.stringify(body) }));
    return true;
  } catch (error) {
    toast(error.message);
    return false;
  }
}

// One picture at a time: unlike an MJPEG stream, this cannot freeze or pin a server thread.
export async function playLive(picture) {
  for (;;) {
    if (!document.hidden && picture.offsetParent) {
      const loaded = new Promise((resolve) => {
        picture.onload = () => resolve(true);
        picture.onerror = () => resolve(false);
      });
      picture.src = `/api/live.jpg?${Date.now()}`;
      if (!(await Promise.race([loaded, pause(3000)]))) await pause(1000);
    }
    await pause(130);
  }
}
