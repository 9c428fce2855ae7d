// A deck for everyone: print one of ours, or teach it your own.

import { ask, latest, post } from "../lib/api.js";
import { button, choice, choices, closeSheet, el, field, fill, openSheet, select, toast } from "../lib/dom.js";
import { GAMES, gamesWithDecks, gameTitle } from "../lib/games.js";
import { keep, recall } from "../lib/storage.js";
import { cardName, language, LANGUAGES, t } from "../lib/i18n.js";

const PRINTABLE = Object.keys(GAMES).filter((game) => GAMES[game].printable);

export const showPrinting = () =>
  printing({
    game: PRINTABLE[0],
    paper: /-(US|CA)$/.test(navigator.language) ? "letter" : "a4",
    ink: "full",
    language,
  });

function printing(wanted) {
  const row = (key, values) =>
    el(
      "div",
      { className: "field" },
      el("span", {}, t(`print.${key}`)),
      choices(
        values.map((value) =>
          choice(LANGUAGES[value] ?? t(`${key}.${value}`), wanted[key] === value, () => printing({ ...wanted, [key]: value })),
        ),
      ),
    );
  const link = el(
    "a",
    {
      className: "button primary big",
      href: `/api/deck.pdf?${new URLSearchParams(wanted)}`,
      download: `${wanted.game}.pdf`,
    },
    t("print.get"),
  );
  openSheet(
    t("print"),
    row("game", PRINTABLE),
    row("paper", ["a4", "letter"]),
    row("ink", ["full", "low"]),
    row("language", Object.keys(LANGUAGES)),
    el("p", {}, t("print.says")),
    choices(link),
  );
}

// For each name that a group can be given: the card that it stands for, and its label.
function namesFor(kind, { presets }) {
  const meaning = ([printed, card]) => [
    printed,
    card,
    printed === card ? card : `${t(`printed.${printed}`)} → ${cardName(card)}`,
  ];
  const names = presets[kind]
    ? Object.entries(presets[kind]).map(meaning)
    : GAMES[kind].cards.map((card) => [card, card, cardName(card)]);
  return [["", "", t("teach.skip")], ...names, ["back", "back", t("teach.back")]];
}

// `saved` gets the new deck's name. The laptop keeps the photos, and this browser the names, over a reload.
export async function showTeaching(offer, game, saved) {
  const notes = recall("lesson") ?? { kind: GAMES[game].shopDecks[0] ?? game, title: "", names: {}, counts: {} };
  const [status, list] = [el("p", { role: "status" }), el("ul", { className: "groups" })];
  let groups = [];
  const note = (change) => keep("lesson", Object.assign(notes, change));

  function showGroups() {
    const names = namesFor(notes.kind, offer).map(([key, , label]) => [key, label]);
    const group = ({ id, copies }, index) => {
      const count = el("input", {
        type: "number",
        min: 0,
        max: 200,
        value: notes.counts[id] ?? copies,
        ariaLabel: t("teach.count", { n: index + 1 }),
      });
      count.oninput = () => note({ counts: { ...notes.counts, [id]: count.value } });
      const named = Object.assign(
        select(names, notes.names[id] ?? "", (value) => note({ names: { ...notes.names, [id]: value } })),
        { ariaLabel: t("teach.name", { n: index + 1 }) },
      );
      return el(
        "li",
        {},
        el("img", { className: "card", src: `/api/lesson/${id}.jpg`, alt: t("teach.group", { n: index + 1 }) }),
        named,
        el("span", {}, "×", count),
      );
    };
    fill(list, groups.map(group));
    save.disabled = groups.length === 0;
  }

  async function work(...requests) {
    const said = [];
    for (const request of requests) {
      status.textContent = [...said, t("teach.looking")].join(" ");
      const answer = await request().catch((error) => void said.push(error.message));
      groups = answer?.groups ?? groups;
      if (answer?.found)
        said.push(
          t("teach.found", { n: answer.found }),
          answer.left_out ? t("teach.left_out", { n: answer.left_out }) : "",
        );
      showGroups();
    }
    const cards = groups.reduce((sum, it) => sum + it.copies, 0);
    status.textContent = [...said, cards ? t("teach.total", { n: cards, m: groups.length }) : ""].join(" ");
  }

  const upload = (file) => () =>
    ask("lesson/photos", { method: "POST", headers: { "Content-Type": "image/*" }, body: file }, 180000);
  const photos = el("input", { type: "file", accept: "image/*,.heic", multiple: true, hidden: true });
  photos.onchange = () => work(...[...photos.files].map(upload)).then(() => (photos.value = ""));
  const title = el("input", {
    value: notes.title,
    maxLength: 40,
    placeholder: t("teach.default"),
    oninput: () => note({ title: title.value }),
  });
  const save = button(t("teach.save"), finish, "primary big");

  async function finish() {
    const cards = new Map(namesFor(notes.kind, offer).map(([key, card]) => [key, card]));
    const named = groups.map(({ id, copies }) => ({
      id,
      name: cards.get(notes.names[id] ?? ""),
      count: notes.counts[id] ?? copies,
    }));
    const answer = await post("lesson/save", {
      name: title.value.trim() || title.placeholder,
      groups: named.filter((it) => it.name),
    }).catch((error) => toast(error.message));
    if (!answer) return;
    keep("lesson", null);
    closeSheet();
    saved(answer.deck);
  }

  const kinds = [
    ...Object.keys(offer.presets).map((kind) => [kind, t(`preset.${kind}`)]),
    ...gamesWithDecks.map((kind) => [kind, t("preset.own", { game: gameTitle(kind) })]),
  ];
  const clear = () => {
    note({ names: {}, counts: {} });
    work(() => post("lesson/clear"));
  };
  const pickKind = (kind) => {
    note({ kind, names: {} });
    showGroups();
  };
  openSheet(
    t("teach"),
    el("p", {}, t("teach.says")),
    field(t("teach.kind"), select(kinds, notes.kind, pickKind)),
    choices(
      button(t("teach.photos"), () => photos.click(), "primary"),
      photos,
      latest().camera.size && button(t("teach.camera"), () => work(() => post("lesson/photos"))),
      button(t("teach.clear"), clear),
    ),
    status,
    list,
    field(t("teach.title"), title),
    choices(save),
  );
  await work(() => ask("lesson"));
  if (!groups.length) note({ names: {}, counts: {} });
}
