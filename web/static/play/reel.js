// The closing reel: one replay at a time. First those that the game left open, of which the family says what they were.

import { latest, send } from "../lib/api.js";
import { button, choice, choices, el, fill, icon } from "../lib/dom.js";
import { say, t } from "../lib/i18n.js";
import { creatureOf } from "./people.js";
import { load, playButton } from "./replay.js";

export function reel({ game, uncaught, caught }) {
  const clips = [...uncaught, ...caught];
  const video = el("video", { muted: true, playsInline: true, autoplay: true, ariaLabel: t("replay") });
  const [caption, answers] = [el("p"), el("div", { className: "verdicts" })];
  const [play, save] = [playButton(video), el("a", { className: "button" }, icon("save"), t("recap.save"))];
  const isOpen = (clip) => game === latest().game && uncaught.includes(clip);
  const verdict = (clip) =>
    caught.includes(clip)
      ? "answer.caught"
      : clip.cheated === null
        ? isOpen(clip) ? "reel.asks" : "video.suspected"
        : clip.cheated ? "recap.got_away" : "reel.no";
  const answer = (clip, cheated, picture, key) =>
    choice([icon(picture), t(key)], clip.cheated === cheated, () => send(`cheats/${clip.id}`, { cheated }), "big");
  let at;
  function show(index) {
    at = index % clips.length;
    const clip = clips[at];
    // It waits for the family's answer.
    video.loop = isOpen(clip) && clip.cheated === null;
    video.hidden = play.hidden = save.hidden = clip.replay !== "ready";
    save.removeAttribute("href");
    save.download = `game-${game}-replay-${at + 1}.mp4`;
    if (video.hidden) video.pause();
    else load(video, `/api/replays/${clip.id}.mp4?game=${game}`).then(() => video.src && (save.href = video.src));
    const words = el("span", {}, el("b", {}, t(verdict(clip))), " ", say(clip.says_ids));
    fill(caption, creatureOf(clip.player), words, el("small", {}, `${at + 1}/${clips.length}`));
    fill(answers, isOpen(clip) && [answer(clip, true, "net", "reel.yes"), answer(clip, false, "smile", "reel.no")]);
  }
  const next = () => show(at + 1);
  video.onended = next;
  show(Math.max(clips.findIndex((clip) => clip.cheated === null), 0));
  return [video, caption, answers, choices(play, clips.length > 1 && button([icon("skip"), t("next")], next), save)];
}
