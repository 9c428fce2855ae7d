// A watched video from end to end: its picture at any second, with its moves, alerts and blind stretches.

import { ask } from "../lib/api.js";
import { button, el, fill } from "../lib/dom.js";
import { say, t } from "../lib/i18n.js";
import { sentence } from "../play/moves.js";
import { panel } from "../play/recap.js";
import { video } from "./opened.js";

const KINDS = ["move", "foul", "alert", "blind"];
// Seconds for which a moment stays under the picture.
const LINGERS = 3;

export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

const words = ({ kind, move, says_ids: says }) =>
  move ? `${sentence(move)}${kind === "foul" ? ` (${t("foul")})` : ""}` : says ? say(says) : t("timeline.blind");

function scrubber({ start, end, moments }) {
  const [min, max] = [Math.floor(start), Math.max(Math.floor(end), Math.floor(start) + 1)];
  const picture = el("img", { alt: t("timeline.picture") });
  const slider = el("input", { type: "range", min, max, ariaLabel: t("timeline") });
  const [time, happens] = [el("b"), el("ul", { className: "happens", ariaLive: "polite" })];
  const secondOf = (moment) => Math.floor(moment.t);
  // One picture at a time, so that a quick drag does not queue a request for each second.
  const fetchPicture = () => {
    const address = `/api/video/second/${slider.value}.jpg?${video.id}`;
    if (picture.complete && picture.getAttribute("src") !== address) picture.src = address;
  };
  picture.onload = picture.onerror = fetchPicture;
  function show(second) {
    slider.value = second;
    time.textContent = clock(slider.value);
    const here = moments.filter((it) => secondOf(it) <= slider.value && slider.value <= (it.until ?? it.t + LINGERS));
    fill(happens, here.map((it) => el("li", {}, el("i", { className: it.kind }), words(it))));
    fetchPicture();
  }
  slider.oninput = () => show(slider.value);
  const share = (seconds) => `${Math.min((100 * seconds) / (max - min), 100)}%`;
  const mark = (moment) => {
    const node = el("i", { className: moment.kind });
    Object.assign(node.style, { left: share(secondOf(moment) - min), width: share((moment.until ?? moment.t) - moment.t) });
    return node;
  };
  const seconds = moments.map(secondOf);
  const back = () => show(Math.max(min, ...seconds.filter((it) => it < slider.value)));
  const on = () => show(Math.min(max, ...seconds.filter((it) => it > slider.value)));
  const key = (kind) => el("li", {}, el("i", { className: kind }), t(`timeline.${kind}`));
  show(min);
  return [
    el("div", { className: "moment" }, picture, happens),
    el("div", { className: "track" }, moments.map(mark)),
    slider,
    el(
      "div",
      { className: "controls" },
      button("‹", back, "", { ariaLabel: t("timeline.back") }),
      time,
      button("›", on, "", { ariaLabel: t("timeline.on") }),
    ),
    el("ul", { className: "legend" }, KINDS.filter((kind) => moments.some((it) => it.kind === kind)).map(key)),
  ];
}

export function timeline() {
  const node = panel(t("timeline"), "scrubber");
  ask("video/timeline").then(
    (told) => node.append(...scrubber(told)),
    (error) => node.append(error.message),
  );
  return node;
}
