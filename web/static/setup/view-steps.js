// The steps about the picture: the camera, the table, and the practice.

import { ask, latest, send } from "../lib/api.js";
import { button, choice, choices, el, fill, icon, name, place, toast } from "../lib/dom.js";
import { showPhoneCode, tabletPanel } from "../menu/pairing.js";
import { GAMES, gamesWithDecks, gameTitle, hasDeck, rulesIn } from "../lib/games.js";
import { t } from "../lib/i18n.js";
import { blindSpotsOf, cardsSeenOf, finding } from "../play/blind.js";
import { video } from "../video/opened.js";
import { liveCheck, refusal } from "./check.js";
import { cameFrom, demoButton } from "./demo.js";
import { cameraSection, draft, isQuick, save, seated, showsPiles, switchGame, takeProposal } from "./draft.js";
import { figure, handle } from "./figure.js";
import { evenSeats, reshaped } from "./shapes.js";

function quickTiles(redo) {
  const tile = (game) => {
    const chosen = isQuick() && draft.game === game;
    const next = chosen ? gamesWithDecks[0] : game;
    const pick = ({ last }) =>
      redo({ ...switchGame(next, { ...last[next], guard: undefined, guardWatches: false }), quick: !chosen });
    // A game with a deck comes back with the deck and the house rules that it had last.
    const onclick = () => (chosen ? ask("choices").then(pick, (error) => toast(error.message)) : pick({ last: {} }));
    return choice([el("b", {}, gameTitle(game)), el("span", {}, t(`game.${game}.says`, {}, ""))], chosen, onclick);
  };
  const games = Object.keys(GAMES).filter((game) => !hasDeck(game));
  return el("div", { className: "settings" }, games.map(tile));
}

export const quickStart = (redo) => [el("h2", {}, t("setup.quick")), quickTiles(redo)];

export const cameraStep = {
  watches: ({ camera, device }) => [camera.table, camera.size, device.laptop && !device.tablets],
  draw(state, redo) {
    const list = el("div", { className: "cameras" });
    const chosen = draft.byTaps ? "none" : state.camera.table;
    const pick = (id) => async () => {
      save({ byTaps: id === "none", ...(id !== chosen && id !== "none" && { outline: null }) });
      if ((await send("cameras", { id })) && id === "phone") showPhoneCode("table");
      redo();
    };
    const tile = ({ id, name: label }) => {
      const still =
        label &&
        el("img", {
          alt: "",
          src: `/api/cameras/preview.jpg?${new URLSearchParams({ id })}`,
          onerror: () => still.replaceWith(icon("eye")),
        });
      return choice(
        [
          el("span", { className: "still" }, still || icon(id === "phone" ? "phone" : "hand")),
          label || t(`camera.${id}`),
        ],
        id === chosen && (id !== "none" || draft.byTaps),
        pick(id),
      );
    };
    ask("cameras").then(
      (cameras) => fill(list, cameras.map(tile)),
      (error) => toast(error.message),
    );
    const seeing = !draft.byTaps && state.camera.size;
    const pairing = state.device.laptop && !state.device.tablets;
    const otherWays = [
      !cameFrom && !["playing", "ending"].includes(state.phase) && demoButton(),
      !cameFrom && button([icon("film"), t("video")], () => document.dispatchEvent(new Event("open-video"))),
    ];
    // The QR code needs the side to itself, or a small laptop shows only part of it.
    return [
      el(
        "div",
        {},
        list,
        pairing && quickTiles(redo),
        seeing ? figure() : el("img", { className: "drawing", src: "/static/placing.svg", alt: t("camera.drawing") }),
        pairing && choices(otherWays),
      ),
      el(
        "div",
        {},
        !(seeing && pairing) && el("p", {}, t("camera.says")),
        seeing && liveCheck(() => null),
        pairing ? [el("h2", {}, t("pair.title")), tabletPanel()] : [quickStart(redo), otherWays],
      ),
    ];
  },
  problem: () => !draft.byTaps && !latest().camera.size && t("camera.pick"),
};

const pictureSize = ({ camera }) => (draft.video ? video.size : camera.size);

export const tableStep = {
  watches: (state) => pictureSize(state),
  draw(state, redo) {
    const propose = () =>
      ask(draft.video ? "proposal?video" : "proposal", {}, 30000)
        .then(takeProposal)
        .then(redo, (error) => toast(error.message));
    const [width, height] = pictureSize(state) ?? draft.size ?? [1, 1];
    const lacksPiles = showsPiles() && draft.pilesGuessed;
    if (!draft.outline || lacksPiles || Math.abs(draft.size[0] / draft.size[1] - width / height) > 0.03) {
      save({ outline: null });
      propose();
      return [figure(), el("p", { role: "status" }, t("table.looking"))];
    }
    const round = draft.outline.length > 4;
    const corner = (at, index) =>
      handle("", "corner", at, (to) => void (draft.outline[index] = to), t("table.corner", { n: index + 1 }));
    const pile = (key) =>
      handle(el("span", {}, t(`table.${key}`)), `pile-mark ${key}`, draft[key], (to) => void (draft[key] = to));
    const shape = (wanted) =>
      choice(
        t(wanted ? "table.round" : "table.square"),
        wanted === round,
        () => wanted !== round && redo({ outline: reshaped(draft.outline, wanted) }),
      );
    const says = draft.found === false ? "table.not_found" : "table.says";
    const sides = () => evenSeats(draft.outline, 4).map((at, index) => [t(`side.${index}`), at]);
    return [
      figure(draft.outline.map(corner), showsPiles() && [pile("draw"), pile("discard")]),
      el(
        "div",
        {},
        el("p", {}, t(showsPiles() ? says : "table.says.no_piles")),
        choices(shape(false), shape(true)),
        choices(
          showsPiles() && button(t("table.swap"), () => redo({ draw: draft.discard, discard: draft.draw })),
          button(t("table.again"), propose),
        ),
        liveCheck(() => (seated().length > 1 ? cameraSection() : cameraSection(sides()))),
      ),
    ];
  },
  problem: () => (draft.outline ? refusal(cameraSection([])) : t("table.looking")),
};

const GRADES = { untried: "more", poor: "no-camera", fair: "eye", good: "star" };

export const practiceStep = {
  watches: ({ practice, blind_spots: spots, cards_seen: seen }) => [practice, spots, seen],
  draw(state) {
    const [{ players, practice }, rules] = [state, rulesIn(state)];
    const mark = (kind, player) => {
      const seen = practice?.[kind].includes(player);
      return el(
        "span",
        { className: `tag${seen ? " done" : ""}` },
        icon(seen ? "check" : "eye"),
        t(`practice.${kind}${seen ? "" : ".not"}`),
      );
    };
    const row = (player) => {
      const grade = new Map(Object.entries(practice?.grades ?? {})).get(player) ?? "untried";
      return el(
        "li",
        {},
        el("b", {}, name(player), el("span", { className: `grade ${grade}` }, icon(GRADES[grade]), t(`grade.${grade}`))),
        mark("played", player),
        rules.guarded && mark("dropped", player),
        blindSpotsOf(state, player),
        cardsSeenOf(state, player),
      );
    };
    const key = (kind) => el("span", {}, el("span", { className: `swatch ${kind}` }), t(`practice.${kind}`));
    const pins = seated().map((it) => place(el("span", { className: "pin" }, it.name), it.at));
    return [
      el("div", {}, figure(pins), el("p", { className: "swatches" }, ["box-card", "box-hand", "box-fan"].map(key))),
      el(
        "div",
        {},
        el("p", {}, t(rules.guarded ? "practice.says" : "practice.says.play")),
        practice?.wrong_deck && Object.assign(finding(t("practice.wrong_deck")), { role: "alert" }),
        el("ul", { className: "practice" }, players.map(row)),
      ),
    ];
  },
};
