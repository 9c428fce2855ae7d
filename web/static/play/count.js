// Counting a hand, to settle an alert.

import { post, send } from "../lib/api.js";
import { button, closeSheetWhen, el, icon } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { pickNumber } from "./moves.js";

const MORE_THAN_BOOKED = 3;
const PICTURES = { "all-there": "smile", "too-many": "smile", older: "smile", "maybe-older": "oops", missing: "net" };

// The guard is studying the alert, so it does not lapse yet.
export const hold = () => post("hold").catch(() => {});

export const shouldHold = ({ player, should }) => t("count.should", { player, n: should });

export const countMeans = ({ count }) => t(`count.${count.means}`, { n: count.cards });

export function countOffer(alert) {
  if (!("should" in alert)) return null;
  const ask = () => {
    hold();
    pickNumber(shouldHold(alert), 0, alert.should + MORE_THAN_BOOKED, (held) =>
      send(`alerts/${alert.id}/count`, { held }),
    );
    closeSheetWhen((state) => !state.alerts.some((it) => it.id === alert.id && it.should === alert.should));
  };
  return [
    button([icon("cards"), el("span", {}, shouldHold(alert))], ask, "quiet count-them"),
    alert.count && el("p", { id: "counted" }, icon(PICTURES[alert.count.means]), el("span", {}, countMeans(alert))),
  ];
}
