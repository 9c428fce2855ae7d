// The faces of a lesson: the question about those with no name, the list by name, and one face from close by.

import { button, choice, choices, el, openSheet } from "../lib/dom.js";
import { cardName, t } from "../lib/i18n.js";
import { BACK, LEFT_OUT, nameLabel, thumbnail } from "./words.js";

const MOST_SHOWN = 8;

// One answer can give five faces five names: a spider 1, a spider 2, and so on.
function choiceLabel({ names }, printed) {
  const [first, ...others] = new Set(Object.values(names));
  return others.length ? cardName(first).replace(/[-_ ]?\d+$/, "") || t("teach.plain") : nameLabel(first, printed);
}

export function question(lesson, change) {
  if (!lesson.choices.length) return null;
  const answer = (it) =>
    button(choiceLabel(it, lesson.printed), () => change("names", { names: it.names }), it.likely ? "primary" : "");
  const [likely, others] = [true, false].map((wanted) => lesson.choices.filter((it) => it.likely === wanted));
  const more = button(t("teach.other"), () => more.replaceWith(...others.map(answer)), "quiet");
  const faces = Object.keys(lesson.choices[0].names);
  return el(
    "section",
    { className: "which" },
    el("h3", {}, t("teach.which", { n: faces.length })),
    el("div", { className: "cards" }, faces.slice(0, MOST_SHOWN).map((id) => thumbnail(id, t("teach.unnamed")))),
    choices(likely.map(answer), likely.length ? more : others.map(answer)),
    lesson.questions > 1 && el("small", {}, t("teach.to_go", { n: lesson.questions - 1 })),
  );
}

const labelOf = (name, { printed }) => (name === null ? t("teach.unnamed") : nameLabel(name, printed));

function faceButton(lesson, face, onclick) {
  const n = lesson.faces.findIndex((it) => it.id === face.id) + 1;
  return button([thumbnail(face.id), face.cards.length > 1 && el("b", {}, `×${face.cards.length}`)], onclick, "face", {
    ariaLabel: t("teach.face", { n, card: labelOf(face.name, lesson) }),
  });
}

// A card with a wrong name stands out among its namesakes.
export function rows(lesson, opened, typed, counted) {
  const row = (name) => {
    const faces = lesson.faces.filter((face) => face.name === name);
    const label = labelOf(name, lesson);
    const count =
      name in lesson.counts &&
      el("input", {
        type: "number",
        min: 0,
        max: 200,
        name,
        ariaLabel: t("teach.count", { card: label }),
        oninput: () => typed.set(name, count.value),
        onchange: () => counted(name),
      });
    return (
      (count || faces.length > 0) &&
      el(
        "li",
        {},
        el("div", { className: "named" }, el("b", {}, label), count && [el("small", { className: "tag" }), el("span", { ariaHidden: true }, "×"), count]),
        el(
          "div",
          { className: "cards" },
          faces.length ? faces.map((face) => faceButton(lesson, face, () => opened(face))) : t("teach.not_seen"),
        ),
      )
    );
  };
  return [null, ...lesson.names, BACK, LEFT_OUT].map(row);
}

// Apart from the rows, so that a count that is typed does not swap the next field from under a finger.
export function showCounts(list, { counts, whole }, typed) {
  for (const input of list.querySelectorAll("input")) {
    const [count, usual] = [counts[input.name], whole[input.name]];
    if (input !== document.activeElement) input.value = typed.get(input.name) ?? count;
    Object.assign(input.parentNode.querySelector(".tag"), {
      hidden: usual === undefined || usual === count,
      textContent: t("teach.usual", { n: usual }),
    });
  }
}

// `change` leads back to the lesson, as does `back`.
export function showFace(lesson, face, change, back) {
  const copy = (card, index) =>
    el(
      "li",
      {},
      thumbnail(card, t("teach.copy", { n: index + 1 })),
      face.cards.length > 1 && button(t("teach.split"), () => change("split", { card }), "quiet"),
    );
  const named = (name) =>
    choice(nameLabel(name, lesson.printed), name === face.name, () => change("names", { names: { [face.id]: name } }));
  const others = lesson.faces.filter((it) => it.id !== face.id);
  const join = () =>
    openSheet(
      t("teach.join.which"),
      el("div", { className: "copies" }, thumbnail(face.id, labelOf(face.name, lesson))),
      el(
        "div",
        { className: "cards faces" },
        others.map((it) => faceButton(lesson, it, () => change("join", { card: face.id, to: it.id }))),
      ),
      choices(button(t("cancel"), back)),
    );
  openSheet(
    t("teach.which", { n: 1 }),
    el("ul", { className: "copies" }, face.cards.map(copy)),
    choices([...lesson.names, BACK, LEFT_OUT].map(named)),
    choices(button(t("cancel"), back, "quiet"), others.length > 0 && button(t("teach.join"), join, "quiet")),
  );
}
