// The sheet in which a deck is taught from photos, or a saved one is edited. The laptop keeps the work.

import { ask, latest, post } from "../lib/api.js";
import { button, byId, choices, closeSheet, el, field, fill, icon, openSheet, redraw, select, toast } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { keep, recall } from "../lib/storage.js";
import { question, rows, showCounts, showFace } from "./faces.js";
import { BACK, kindTitle, makeSure, nameLabel, thumbnail } from "./words.js";

const PATIENCE = 600000;
const sum = (numbers) => numbers.reduce((total, it) => total + it, 0);

function summary({ faces, counts, whole, names, printed, questions, learning }) {
  if (!faces.length) return "";
  const missing = names.filter((name) => name in whole && !(name in counts));
  const settled = !questions && !learning;
  return [
    t("teach.total", { n: sum(Object.values(counts)) }),
    settled && missing.length > 0 && t("teach.missing", { x: missing.map((it) => nameLabel(it, printed)).join("; ") }),
    settled && !faces.some((it) => it.name === BACK) && t("teach.no_back"),
  ]
    .filter(Boolean)
    .join(" ");
}

const titleKey = (deck) => (deck ? `lesson-${deck.name}` : "lesson");

export const forgetTitle = (deck) => keep(titleKey(deck), null);

// With `deck`, that saved deck is edited. `saved` gets the deck's name.
export function showTeaching({ kinds, game, deck, saved }) {
  const path = (to, more) => `lesson${to}?${new URLSearchParams({ ...(deck && { deck: deck.name }), ...more })}`;
  const [asking, photoList, recount] = [el("div"), el("div"), el("div")];
  const [status, troubles] = [el("p", { role: "status" }), el("div", { role: "alert" })];
  const list = el("ul", { className: "by-name faces" });
  const tools = el("fieldset", { className: "lesson" });
  // The counts that the laptop has not taken. They stay in sight, and the deck is not saved without them.
  const typed = new Map();
  let lesson = null;
  let queue = Promise.resolve();
  // Photos can be dropped while others are still looked at.
  let jobs = 0;

  // One after the other, so that a count which was just typed is there before the deck is saved.
  const inTurn = (work) => (queue = queue.then(work).catch((error) => toast(error.message)));
  const change = (what, values) => inTurn(async () => take(await post(path(`/${what}`), values, {}, PATIENCE)));
  const load = async () => take(await ask(path(""), {}, PATIENCE));

  async function sendCount(name) {
    const count = typed.get(name);
    if (count === undefined || !(name in lesson.counts)) return;
    const fresh = await post(path("/counts"), { counts: { [name]: count } }, {}, PATIENCE);
    if (typed.get(name) === count) typed.delete(name);
    take(fresh);
  }

  function useWholeCounts() {
    typed.clear();
    change("counts", { counts: lesson.whole });
  }

  function busy(says, work) {
    [tools.disabled, save.disabled, status.textContent] = [true, true, says];
    jobs += 1;
    progress.hidden = false;
    progress.removeAttribute("value");
    return inTurn(work).then(() => {
      jobs -= 1;
      [tools.disabled, progress.hidden] = [jobs > 0, jobs === 0];
      take(lesson);
    });
  }

  const changeAndShow = (what, values) => {
    show();
    change(what, values);
  };

  function opened(face) {
    const top = byId("sheet").scrollTop;
    const back = () => {
      show();
      byId("sheet").scrollTop = top;
    };
    const changed = (what, values) => {
      back();
      change(what, values);
    };
    showFace(lesson, face, changed, back);
  }

  function photos({ photos: added }) {
    const row = ({ id, name, cards, left_out: leftOut }) =>
      el(
        "li",
        {},
        el("span", {}, el("bdi", {}, name), `: ${t("teach.found", { n: cards })} `, leftOut > 0 && t("teach.left_out", { n: leftOut })),
        button(icon("close"), () => change("remove", { photo: id }), "", { ariaLabel: t("teach.remove", { x: name }) }),
      );
    const label = t("teach.added", { n: added.length, m: sum(added.map((it) => it.cards)) });
    const open = Boolean(photoList.querySelector("[open]"));
    return added.length > 0 && el("details", { open }, el("summary", {}, label), el("ul", {}, added.map(row)));
  }

  function take(fresh) {
    lesson = fresh;
    if (!tools.disabled) status.textContent = lesson ? summary(lesson) : "";
    if (!lesson) return;
    const { faces, counts, whole } = lesson;
    kind.value = lesson.kind;
    redraw(photoList, lesson.photos, () => photos(lesson));
    redraw(asking, [lesson.choices, lesson.questions, lesson.kind], () => question(lesson, change));
    intro.hidden = !deck && faces.length > 0;
    redraw(list, [faces, lesson.kind], () => rows(lesson, opened, typed, (name) => inTurn(() => sendCount(name))));
    showCounts(list, lesson, typed);
    const differs = !lesson.questions && Object.keys(counts).some((name) => name in whole && counts[name] !== whole[name]);
    redraw(recount, differs, () => differs && button(t("teach.recount"), useWholeCounts, "quiet"));
    save.disabled = tools.disabled || !(faces.length || lesson.learning);
  }

  // Each of `shots` is a name, and the request that sends its picture.
  const add = (shots) =>
    busy(t("teach.looking", { n: 1, m: shots.length }), async () => {
      fill(troubles);
      const tell = (name, says) => troubles.append(el("p", { className: "finding" }, el("span", {}, el("bdi", {}, name), `: ${says}`)));
      for (const [index, [name, request]] of shots.entries()) {
        status.textContent = t("teach.looking", { n: index + 1, m: shots.length });
        progress.value = index / shots.length;
        const photo = await ask(path("/photos", { name }), { method: "POST", ...request }, PATIENCE).catch((error) => tell(name, error.message));
        if (photo?.left_out) tell(name, t("teach.left_out", { n: photo.left_out }));
      }
      status.textContent = t("teach.sorting");
      progress.removeAttribute("value");
      await load();
    });

  const files = el("input", { type: "file", accept: "image/*,.heic,.tif,.tiff,.pdf", multiple: true, hidden: true });
  const addFiles = (picked) => add([...picked].map((file) => [file.name, { headers: { "Content-Type": "image/*" }, body: file }]));
  files.onchange = () => files.files.length && addFiles(files.files).then(() => (files.value = ""));
  // Left to itself, a browser would leave the page to show the photo.
  byId("sheet").ondragover = (event) => void (event.dataTransfer.types.includes("Files") && event.preventDefault());
  byId("sheet").ondrop = (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    if (tools.isConnected) addFiles(event.dataTransfer.files);
  };
  const snap = () =>
    add([[t("teach.shot", { n: lesson.photos.length + 1 }), { headers: { "Content-Type": "application/json" }, body: "{}" }]]);

  const title = el("input", {
    value: recall(titleKey(deck))?.title ?? deck?.title ?? "",
    maxLength: 40,
    placeholder: t("teach.default"),
    oninput: () => keep(titleKey(deck), { title: title.value }),
  });

  const finish = (leaveOut) =>
    busy(t("teach.saving"), async () => {
      for (const name of [...typed.keys()]) await sendCount(name);
      const unnamed = lesson.faces.filter((face) => face.name === null);
      if (unnamed.length && !leaveOut) return warnOf(unnamed);
      const values = { name: title.value.trim() || title.placeholder, leave_out: leaveOut };
      const answer = await post(path("/save"), values, {}, PATIENCE);
      forgetTitle(deck);
      if (tools.isConnected) closeSheet();
      await saved(answer.deck);
    });

  const warnOf = (unnamed) =>
    makeSure({
      question: t("teach.drop.sure", { n: sum(unnamed.map((it) => it.cards.length)) }),
      says: [
        el("div", { className: "cards" }, unnamed.map((it) => thumbnail(it.id, t("teach.unnamed")))),
        el("p", {}, t("teach.drop.says")),
      ],
      label: t("teach.drop"),
      act() {
        show();
        finish(true);
      },
      back: show,
    });

  const startOver = () =>
    lesson?.faces.length &&
    makeSure({
      question: t(deck ? "teach.revert.sure" : "teach.clear.sure"),
      label: t(deck ? "teach.revert" : "teach.clear"),
      act() {
        fill(troubles);
        typed.clear();
        if (deck) forgetTitle(deck);
        title.value = deck?.title ?? title.value;
        changeAndShow("clear");
      },
      back: show,
    });

  function pickKind(wanted) {
    kind.value = lesson.kind;
    const act = () => {
      typed.clear();
      changeAndShow("kind", { kind: wanted });
    };
    if (!lesson.has_names) return change("kind", { kind: wanted });
    makeSure({ question: t("teach.kind.sure"), says: el("p", {}, t("teach.kind.says")), label: t("teach.kind.change"), act, back: show });
  }

  const kind = select(kinds.map((it) => [it.name, kindTitle(it)]), "", pickKind);
  const progress = el("progress", { hidden: true, ariaLabel: t("teach.busy") });
  const save = button(t("teach.save"), () => finish(false), "primary big");
  const intro = el("p", {}, t(deck ? "teach.edit.says" : "teach.says"));
  const head = [
    intro,
    !deck && field(t("teach.kind"), kind),
    field(t("teach.title"), title),
    choices(
      button(t("teach.photos"), () => files.click(), deck ? "" : "primary"),
      files,
      latest().camera.size && button(t("teach.camera"), snap),
      button(t(deck ? "teach.revert" : "teach.clear"), startOver),
    ),
  ];
  fill(tools, head, troubles, photoList, asking, recount, list);
  const foot = el("div", { className: "lesson-foot" }, el("div", {}, status, progress), save);
  const show = () => openSheet(deck ? el("bdi", {}, deck.title) : t("teach"), tools, foot);

  show();
  busy(t("teach.opening"), async () => {
    await load();
    const ours = kinds.filter((it) => it.game === game).map((it) => it.name);
    if (!deck && !lesson.faces.length && !ours.includes(lesson.kind)) take(await post(path("/kind"), { kind: ours[0] }));
  });
}
