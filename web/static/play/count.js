// Counting a hand, to settle an alert.

import { latest, pause, post, send } from "../lib/api.js";
import { button, cardPicture, closeSheetWhen, el, fill, icon, openSheet, redraw } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { creatureOf } from "./people.js";

const MORE_THAN_BOOKED = 3;
const LOOK_EVERY = 1000;
const HOLD_EVERY = 10000;
// What a count can mean: its picture, and the answer that follows from it.
const MEANINGS = {
  "all-there": ["smile", "innocent"],
  "too-many": ["smile", "innocent"],
  older: ["smile", "innocent"],
  "maybe-older": ["oops", "skip"],
  "maybe-guessed": ["oops", "skip"],
  missing: ["net", "caught"],
};

export const countSays = ({ count }) => count && MEANINGS[count.means][1];

const upTo = (most) => Array.from({ length: most }, (_, index) => index + 1);

// A card for each that the hand should have, to be counted along with a finger. The last one held is tapped.
export function pickCount(player, title, should, most, chosen, more = null) {
  const card = (n) =>
    button([n > 0 && n <= should && cardPicture("back", ""), el("b", {}, n)], () => chosen(n), n > 0 && n <= should ? "" : "spare");
  openSheet(
    [creatureOf(player), " ", title],
    el("p", {}, t("count.how")),
    el("div", { className: "count-cards" }, [0, ...upTo(most)].map(card)),
    more,
  );
}

function countedCards({ player, should, count: { held } }) {
  const card = (n) => el("i", { className: n > held ? "missing" : n > should ? "extra" : "" });
  return el("div", { className: "counted-cards", ariaHidden: true }, creatureOf(player), upTo(Math.max(should, held)).map(card));
}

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
    // A child may count for longer than an alert lasts.
    const timer = setInterval(() => (document.querySelector(".count-cards") ? hold() : clearInterval(timer)), HOLD_EVERY);
    hold();
    const camera = latest().table.camera && byCamera(alert, chosen);
    pickCount(alert.player, shouldHold(alert), alert.should, alert.should + MORE_THAN_BOOKED, chosen, camera);
    closeSheetWhen((state) => !state.alerts.some((it) => it.id === alert.id && it.should === alert.should));
  };
  return [
    button([icon("cards"), el("span", {}, shouldHold(alert))], ask, "quiet count-them"),
    alert.count && countedCards(alert),
    alert.count && el("p", { id: "counted" }, icon(MEANINGS[alert.count.means][0]), el("span", {}, countMeans(alert))),
  ];
}
