// The camera's picture with the table drawn on it, and handles to drag.

import { playLive } from "../lib/api.js";
import { button, el, place, svg } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { video } from "../video/opened.js";
import { draft, save } from "./draft.js";
import { edge } from "./shapes.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 0.005;

const [live, boxed, still] = ["live", "practice.picture", "video.picture"].map((key) =>
  el("img", { alt: t(key), draggable: false }),
);
playLive(live, "live.jpg?clear&", 160);
playLive(boxed, "practice.jpg?", 160);

function picture() {
  if (!draft.video) return draft.step === "practice" ? boxed : live;
  const address = `/api/video/still.jpg?${video.id}-${video.start}`;
  if (video.size && still.getAttribute("src") !== address) still.src = address;
  return still;
}

const outline = svg("polygon");
let view = null;

function drawOutline() {
  outline.setAttribute("points", draft.outline && !draft.byTaps ? edge(draft.outline).join(" ") : "");
  // Each pile's name is on the side away from the other.
  view.classList.toggle("draw-below", draft.draw?.[1] > draft.discard?.[1]);
}

const inPicture = (point) => point.map((share) => Math.min(Math.max(share, 0), 1));

export function figure(...marks) {
  const lines = svg(
    "svg",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
    marks.length > 0 && outline,
  );
  view = el("figure", { className: "view" }, picture(), lines, el("div", { className: "marks" }, marks));
  drawOutline();
  return view;
}

// `moved` gets the new place, and may answer with another, to which the handle then snaps.
export function handle(label, className, at, moved, ariaLabel = null) {
  const node = place(button(label, null, `handle ${className}`, { ariaLabel }), inPicture(at));
  const move = (to) => {
    place(node, inPicture((at = moved(inPicture(to)) ?? inPicture(to))));
    drawOutline();
    save();
  };
  node.onpointerdown = (down) => {
    const [box, from] = [picture().getBoundingClientRect(), inPicture(at)];
    node.setPointerCapture(down.pointerId);
    node.onpointermove = ({ clientX, clientY }) =>
      move([from[0] + (clientX - down.clientX) / box.width, from[1] + (clientY - down.clientY) / box.height]);
  };
  node.onlostpointercapture = () => (node.onpointermove = null);
  node.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    move(at.map((share, axis) => share + (className === "name" ? 4 : 1) * NUDGE * ARROWS[event.key][axis]));
  };
  return node;
}
