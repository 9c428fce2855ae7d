// The video that is open on the laptop: sending it there, and following how far it has come.

import { ask, pause, post } from "../lib/api.js";
import { toast } from "../lib/dom.js";

const EVERY = 600;
const TRIES = 30;
const PATIENCE = 600000;

export let video = { stage: "none" };
// The file that this page is sending.
export let sending = null;
let asked = 0;

// Of answers that cross, the one to the later question stands.
async function take(request) {
  const number = ++asked;
  const answer = await request;
  if (number === asked) {
    video = answer;
    document.dispatchEvent(new Event("refresh"));
  }
  return answer;
}

export const look = () => take(ask("video"));

let commands = 0;

export function command(path, body) {
  commands += 1;
  return take(post(path, body, {}, PATIENCE)).finally(() => (commands -= 1));
}

let following = false;

export async function followWhile(wanted) {
  if (following) return;
  for (following = true; wanted(); await pause(EVERY)) if (!sending && !commands) await look().catch(() => {});
  following = false;
}

function sendPart(id, at, part, tries = TRIES) {
  const options = { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: part };
  return take(ask(`video/part?id=${id}&at=${at}`, options, 60000)).catch(async (error) => {
    if (!error.lost || !tries) throw error;
    await pause(700);
    return sendPart(id, at, part, tries - 1);
  });
}

export async function upload(file) {
  sending = file;
  try {
    const { id, limits } = await command("video", { size: file.size });
    for (let at = 0; at < file.size && sending === file; at += limits.part)
      await sendPart(id, at, file.slice(at, at + limits.part));
  } catch (error) {
    if (sending === file) toast(error.message);
  }
  if (sending === file) sending = null;
  document.dispatchEvent(new Event("refresh"));
}

export function closeVideo() {
  sending = null;
  return command("video/close").catch((error) => toast(error.message));
}
