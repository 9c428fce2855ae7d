// The masked table, live, with each player's name at their seat and the glow of a hint.

import { byId, redraw, svg } from "../lib/dom.js";

export const isFilmed = ({ table, camera }) => Boolean(table.camera && camera.size);

// A seat keeps the name of the player who had it at the deal.
export const seatOf = ({ table, players, seats }, player) => table.camera.seats[seats[players.indexOf(player)]];

export function showLive(state) {
  byId("live").hidden = !isFilmed(state);
  if (!isFilmed(state)) return;
  const [width, height] = state.table.camera.size;
  const spots = state.alerts.filter((alert) => alert.spot).map((alert) => alert.spot);
  const letters = width / 45;
  const within = (value, most) => Math.min(Math.max(value, letters), most - letters);
  const label = (player) => {
    const [x, y] = seatOf(state, player);
    const anchor = x < width / 5 ? "start" : x > (4 * width) / 5 ? "end" : "middle";
    return svg("text", { x: within(x, width), y: within(y, height), "text-anchor": anchor, "font-size": letters }, player);
  };
  redraw(byId("labels"), [state.table.camera, state.players, spots], () =>
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
      spots.map(([cx, cy]) => svg("circle", { class: "spot", cx, cy, r: width / 5 })),
      state.players.map(label),
    ),
  );
}
