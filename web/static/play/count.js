// Counting a hand, to settle an alert.

import { latest, pause, post, send } from "../lib/api.js";
import { button, closeSheetWhen, el, fill, icon, redraw } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { pickNumber } from "./moves.js";

const MORE_THAN_BOOKED = 3;
const LOOK_EVERY = 1000;
const PICTURES = {
  "all-there": "smile",
  "too-many": "smile",
  older: "smile",
  "maybe-older": "oops",
  "maybe-guessed": "oops",
  missing: "net",
};

// The guard is studying the alert, so it does not lapse yet.
export const hold = () => post("hold").catch(() => {});

export const shouldHold = ({ player, should }) => t("count.should", { player, n: should });

export const countMeans = ({ count }) => t(`count.${count.means}`, { n: count.cards });

// It counts again and again while the cards are laid out, until the sheet closes.
function byCamera(alert, chosen) {
  const part = el("div", { id: "camera-count" });
  const look = async () => {
    const seen = el("div");
    fill(part, el("p", {}, t("count.lay_out", { player: alert.player })), seen);
    while (part.offsetParent) {
      const { cards } = await post(`alerts/${alert.id}/look`).catch(() => ({ cards: null }));
      redraw(seen, [cards], () =>
        cards
          ? button([icon("check"), t("count.seen", { n: cards })], () => chosen(cards), "primary big")
          : el("p", {}, t(cards === 0 ? "count.none_seen" : "count.no_camera")),
      );
      await pause(LOOK_EVERY);
    }
  };
  part.append(button([icon("eye"), t("count.by_camera")], look));
  return part;
}

export function countOffer(alert) {
  if (!("should" in alert)) return null;
  const chosen = (held) => send(`alerts/${alert.id}/count`, { held });
  const ask = () => {
    hold();
    const camera = latest().table.camera && byCamera(alert, chosen);
    pickNumber(shouldHold(alert), 0, alert.should + MORE_THAN_BOOKED, chosen, camera);
    closeSheetWhen((state) => !state.alerts.some((it) => it.id === alert.id && it.should === alert.should));
  };
  return [
    button([icon("cards"), el("span", {}, shouldHold(alert))], ask, "quiet count-them"),
    alert.count && el("p", { id: "counted" }, icon(PICTURES[alert.count.means]), el("span", {}, countMeans(alert))),
  ];
}
