// Which of the people that the camera sees is which player.

import { bearing } from "./shapes.js";

// Each way to pick `count` of these, in their order.
const picks = (items, count) =>
  count ? items.flatMap((it, index) => picks(items.slice(index + 1), count - 1).map((rest) => [it, ...rest])) : [[]];

// For each of the old `seats`, one of the `people`: in the same order round the table, and as near as can be.
// Nothing if there are too few of them.
export function nearestInOrder(outline, seats, people) {
  const [was, now] = [seats, people].map((points) => [...points].sort((a, b) => bearing(outline, a) - bearing(outline, b)));
  const ways = picks(now, was.length).flatMap((picked) =>
    picked.map((_, turn) => seats.map((seat) => picked[(was.indexOf(seat) + turn) % was.length])),
  );
  const moved = (way) => way.reduce((sum, [x, y], index) => sum + Math.hypot(x - seats[index][0], y - seats[index][1]), 0);
  return ways.sort((a, b) => moved(a) - moved(b))[0];
}
