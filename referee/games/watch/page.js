// The page of Just watch: no piles and no turn, a tally of catches, and a person says who won.

import { send } from "/static/lib/api.js";
import { button, choices, el, icon, name, openSheet } from "/static/lib/dom.js";
import { t } from "/static/lib/i18n.js";
import { chore, ending, unfinishedGame } from "/static/play/board.js";
import { forThisMoment } from "/static/play/moves.js";
import { creatureOf } from "/static/play/people.js";
import { bars, panel } from "/static/play/recap.js";

function askWinner(state) {
  const winner = (move) => button([creatureOf(move.player), name(move.player)], () => send("moves", move), "big");
  openSheet(t("watch.who_won"), choices(state.legal.map(winner)));
  forThisMoment();
}

export default {
  dealing: () => [
    el("h1", {}, t("watch.ready")),
    el("p", {}, t("watch.ready.says")),
    choices(
      button([icon("play"), t("start")], () => send("start"), "primary big"),
      unfinishedGame(),
    ),
  ],
  playing: (state) => [
    el("h1", {}, t(state.table.camera && !state.camera.trouble ? "watch.playing" : "watch.playing.taps")),
    chore(state) || el("p", { id: "advice" }, t("watch.playing.says")),
    choices(
      button([icon("star"), t("watch.who_won")], () => askWinner(state), "primary big"),
      state.moves.length === 0 && unfinishedGame(),
    ),
  ],
  ending: (state) => ending(state, "watch.has_won"),
  seat: ({ catches }, player) =>
    catches[player] > 0 && el("span", { className: "tag foul" }, t("watch.caught", { n: catches[player] })),
  seatData: ({ catches }) => catches,
  leaveQuestion: "watch.leave.sure",
  story: ({ players, state }) => panel(t("watch.catches"), "", bars(players, state.catches)),
};
