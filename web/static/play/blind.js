// The seats that the camera cannot judge, and what would cure that.

import { latest } from "../lib/api.js";
import { button, byId, el, icon, openSheet, redraw } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

export const advice = ({ kind, seats }) => t(`check.${kind}`, { seats: seats.join(", ") });

export const finding = (text) => el("p", { className: "finding" }, icon("warning"), text);

export const blindSpotsOf = ({ blind_spots: spots }, player) =>
  spots.filter(({ seats }) => seats.includes(player)).map(({ kind }) => finding(advice({ kind, seats: [player] })));

export function cardsSeenOf({ cards_seen: all }, player) {
  const [seen, of] = new Map(Object.entries(all)).get(player) ?? [];
  return of > 0 && el("p", { className: "cards-seen" }, t("blind.cards-seen", { seen, of }));
}

function explain() {
  const spots = latest().blind_spots;
  openSheet(t("blind.title"), spots.map(advice).map(finding), el("p", {}, t("blind.says")));
}

export function showBlindSpots(state) {
  const seats = state.players.filter((player) => blindSpotsOf(state, player).length);
  byId("blind").hidden = !seats.length;
  redraw(byId("blind"), seats, () => button([icon("no-camera"), t("blind", { seats: seats.join(", ") })], explain, "quiet"));
}
