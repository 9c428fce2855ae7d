// The menu and what opens from it: rules, the guard's help, this screen's settings, and earlier games.

import { ask, latest, post, send } from "../lib/api.js";
import { applyTheme, chime, unlockSound } from "../lib/sound-and-wake.js";
import { standIns } from "../decks/stand-ins.js";
import { showPrinting } from "../setup/decks.js";
import {
  button,
  byId,
  cardPicture,
  choice,
  choices,
  closeSheet,
  confirmFirst,
  el,
  field,
  fill,
  icon,
  name,
  openSheet,
  select,
  toast,
} from "../lib/dom.js";
import { gameTitle, rulesIn } from "../lib/games.js";
import { helpLevels, LEVELS, sensitivities } from "../lib/labels.js";
import { keep, recall } from "../lib/storage.js";
import { showPairing, showPhoneCode } from "./pairing.js";
import { dealAgain, gameText, story } from "../play/recap.js";
import { creatureOf } from "../play/people.js";
import { ownVoice, speaks } from "../play/voice.js";
import { exportButton } from "./evening.js";
import { openSetup, openVideo } from "../setup/wizard.js";
import { LANGUAGES, language, rulesOf, t } from "../lib/i18n.js";

export function showRules(state) {
  const rule = ([card, text]) =>
    el(
      "li",
      {},
      state.cards.includes(card) ? cardPicture(card, "") : el("span", { className: "card none" }),
      el("span", {}, text),
    );
  // A rule can be for tables with certain house rules only.
  const house = (name) => state.table.house[name] ?? rulesIn(state).options[name].default;
  const holds = ([, , only = {}]) => Object.entries(only).every(([name, value]) => house(name) === value);
  openSheet(
    gameTitle(state.table.game),
    el("ul", { className: "rules" }, rulesOf(state.table.game).filter(holds).map(rule)),
    standIns(state),
  );
}

function showHelp(state) {
  const levels = ["usual", ...LEVELS].map((level) => [level, t(`help.${level}`)]);
  const own = ([player, { help }]) =>
    field(
      [creatureOf(player), " ", name(player)],
      select(levels, help, (value) => send("players", { player, choice: "help", value }, { keepsSheet: true })),
    );
  openSheet(
    t("help.title"),
    el("p", {}, t("help.says")),
    helpLevels(state.table.help, (help) => send("help", { help })),
    el("h3", {}, t("help.each")),
    Object.entries(state.people).map(own),
    el("h3", {}, t("sensitivity.title")),
    sensitivities(state.sensitivity, (sensitivity) => send("help", { sensitivity })),
  );
}

async function showGames() {
  const games = await ask("games?most=200").catch((error) => toast(error.message));
  const row = ({ game, began, name: title, players, moves, over, winner, fits, damaged, recorded }) => {
    const when = new Date(began).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
    const result = over ? (winner ? t("games.won", { player: winner }) : t("recap.no_winner")) : t("games.unfinished");
    const back = () => choices(button([icon("undo"), t("back")], showGames));
    const open = (told) => openSheet(`${gameTitle(title)}, ${when}`, back(), el("h3", {}, result), told);
    const remove = async () => (await send(`games/${game}/delete`)) && showGames();
    const deleter = button(t("games.delete"), confirmFirst(t("games.delete.sure"), t("games.delete"), remove));
    if (!title) return el("li", {}, el("p", {}, el("b", {}, when), el("br"), t("games.unreadable")), choices(deleter));
    return el(
      "li",
      {},
      el(
        "p",
        {},
        el("b", {}, `${gameTitle(title)}, ${when}`),
        el("br"),
        `${players.join(", ")} · ${t("games.moves", { n: moves })} · ${result}`,
      ),
      damaged && el("p", { className: "finding" }, t("games.damaged")),
      choices(
        !over && fits && button(t("games.go_on"), () => send(`games/${game}/resume`), "primary"),
        button(t("games.open"), async () => open(await story(game))),
        gameText(game),
        recorded && exportButton(game),
        deleter,
      ),
    );
  };
  if (games)
    openSheet(
      t("games"),
      games.length ? el("ul", { className: "games" }, games.map(row)) : el("p", {}, t("games.none")),
    );
}

async function quit() {
  closeSheet();
  if (!(await post("quit").catch((error) => toast(error.message)))) return;
  for (const id of ["game", "recap", "setup", "tools", "trouble", "goodbye"]) byId(id).hidden = id !== "goodbye";
  fill(byId("goodbye"), el("h1", {}, t("quit.done")), el("p", {}, t("quit.again")));
}

function thisScreen(state) {
  const set = (key, value, then) => () => {
    keep(key, value);
    then?.();
    document.dispatchEvent(new Event("refresh"));
    showMenu(latest());
  };
  const row = (key, ...buttons) =>
    el("div", { className: "field", role: "group", ariaLabel: t(key) }, el("span", {}, t(key)), choices(buttons));
  const ring = () => {
    unlockSound();
    chime();
  };
  return [
    row(
      "language",
      Object.entries(LANGUAGES).map(([tag, label]) =>
        Object.assign(
          choice(
            label,
            tag === language,
            set("language", tag, () => location.reload()),
          ),
          { lang: tag },
        ),
      ),
    ),
    row(
      "theme",
      ["auto", "light", "dark"].map((theme) =>
        choice(t(`theme.${theme}`), theme === recall("theme"), set("theme", theme, applyTheme)),
      ),
    ),
    row(
      "voice",
      [false, true].map((on) => choice(t(on ? "voice.on" : "voice.off"), on === speaks(state), set("voice", on))),
    ),
    !ownVoice() && el("p", { className: "dim" }, t("voice.none")),
    row(
      "sound",
      [false, true].map((on) => choice(t(on ? "on" : "off"), on === Boolean(recall("sound")), set("sound", on, ring))),
    ),
    state.table && row("view", button(t("view.turn"), set("turned", ((recall("turned") ?? 0) + 1) % 4))),
  ];
}

export function showMenu(state) {
  const floorPhone = async () => (await send("cameras", { role: "floor", id: "phone" })) && showPhoneCode("floor");
  const running = ["playing", "ending"].includes(state.phase);
  const unsaved = state.warnings_ids.some((it) => it.id === "disk.moves-unsaved");
  const inCharge = state.device.guard || !running;
  const newGame = dealAgain(state, t("new_game"));
  openSheet(
    t("menu"),
    el(
      "div",
      { className: "tiles" },
      state.table && [
        rulesIn(state).guarded &&
          state.device.guard &&
          button(`${t("help")}: ${t(`help.${state.help}`)}`, () => showHelp(state)),
        inCharge &&
          button(
            t("new_game"),
            running && state.moves.length ? confirmFirst(t("new_game.sure"), t("new_game"), newGame) : newGame,
          ),
        state.phase === "playing" &&
          inCharge &&
          button(
            t("end"),
            confirmFirst(t("end.sure"), t("end"), () => send("end")),
          ),
        button(t("games"), showGames),
        inCharge && button(t("setup"), openSetup),
        state.table.camera &&
          state.cards.length > 0 &&
          state.device.guard &&
          button(t(state.camera_fouls ? "camera_fouls.on" : "camera_fouls.off"), () =>
            send("help", { camera_fouls: !state.camera_fouls }),
          ),
        state.moves.length > 0 && gameText(state.game),
      ],
      button(t("pair.title"), showPairing),
      state.camera.table === "phone" && button(t("phone.table"), () => showPhoneCode("table")),
      state.table?.camera && state.camera.floor !== "given" && button(t("phone.floor"), floorPhone),
      state.camera.floor === "phone" &&
        button(t("phone.floor.off"), () => send("cameras", { role: "floor", id: "none" })),
      button(t("video"), () => openVideo()),
      button(t("print"), showPrinting),
      button(t("quit"), confirmFirst(t(unsaved ? "quit.unsaved" : "quit.sure"), t("quit"), quit)),
    ),
    el("h3", {}, t("this_screen")),
    thisScreen(state),
  );
}
