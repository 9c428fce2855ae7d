// Small DOM helpers. Text only ever enters the page as text nodes.

import { cardName, t } from "./i18n.js";
import { ICONS } from "./icons.js";

export const byId = (id) => document.getElementById(id);

const filled = (node, children) => {
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
};

export const el = (tag, properties = {}, ...children) =>
  filled(Object.assign(document.createElement(tag), properties), children);

export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return filled(node, children);
}

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

export const button = (label, onclick, className = "", more = {}) =>
  el("button", { type: "button", onclick, className, ...more }, label);

export const choice = (label, chosen, onclick, className = "") =>
  button(label, onclick, className, { ariaPressed: chosen });

export const choices = (...buttons) => el("div", { className: "choices" }, buttons);

export const name = (player) => el("bdi", {}, player);

export const field = (label, input) => el("label", { className: "field" }, el("span", {}, label), input);

export const select = (options, value, onchange) =>
  el(
    "select",
    { onchange: ({ target }) => onchange(target.value) },
    options.map(([key, label]) => el("option", { value: key, selected: key === value }, label)),
  );

let [deck, standIns] = ["", {}];

// Card pictures are kept by the browser, under the deck's edition.
export const useDeck = (edition, cards = {}) => ([deck, standIns] = [edition, cards]);

// Until a deck from the shop has a picture of a card, the sign that is printed on it will do.
function plainCard(card, alt) {
  if (!Array.isArray(standIns[card])) return el("span", { className: "card plain" }, card !== "back" && alt);
  const signs = standIns[card].map(({ printed }) => t(`sign.${printed}`, {}, printed)).join(" ");
  return el("span", { className: "card plain sign" }, el("b", { ariaHidden: signs !== alt }, signs), signs !== alt && alt);
}

export function cardPicture(card, alt = cardName(card)) {
  const picture = el("img", {
    className: "card",
    alt,
    src: `/api/card.jpg?${new URLSearchParams({ name: card, deck })}`,
  });
  picture.onerror = () => picture.replaceWith(plainCard(card, alt));
  return picture;
}

export function place(node, [x, y]) {
  Object.assign(node.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  return node;
}

const shown = new WeakMap();

// Redraws only on a real change, so that a button is not swapped from under a finger.
export function redraw(node, data, draw) {
  const key = JSON.stringify([data, deck]);
  if (shown.get(node) === key) return;
  shown.set(node, key);
  fill(node, draw());
}

export const fill = (node, ...children) => node.replaceChildren(...el("div", {}, children).childNodes);

// A dialog covers everything outside it.
const topLayer = () => (byId("sheet").open ? byId("sheet") : document.body);

const SECOND_TAP = 600;
const cover = el("div", { id: "cover" });
let coverTimer = null;

// In a dialog that is placed by hand, a fixed place would count from its corner.
const keepCovered = () => coverTimer && (byId("sheet").matches(".by-hand") ? document.body : topLayer()).append(cover);

// A child taps twice, and by then another button may be under the finger. So that spot is covered for a moment.
export function coverTap({ detail, clientX, clientY }) {
  if (!detail) return;
  Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
  clearTimeout(coverTimer);
  coverTimer = setTimeout(() => {
    coverTimer = null;
    cover.remove();
  }, SECOND_TAP);
  keepCovered();
}

let outdated = null;

// For the open sheet, and those that it leads to.
export const closeSheetWhen = (test) => (outdated = test);

export const closeOutdatedSheet = (state) => byId("sheet").open && outdated?.(state) && closeSheet();

export function openSheet(title, ...content) {
  const sheet = byId("sheet");
  const close = button(icon("close"), closeSheet, "", { ariaLabel: t("close") });
  fill(
    sheet,
    el("div", { className: "head" }, el("h2", { id: "sheet-title" }, title), close),
    el("div", { className: "body" }, content),
  );
  if (!sheet.open) {
    outdated = null;
    sheet.showModal();
  }
  sheet.scrollTop = 0;
  keepCovered();
}

export function closeSheet() {
  byId("sheet").close();
  byId("sheet").replaceChildren();
  keepCovered();
}

export const confirmFirst = (question, label, act) => () =>
  openSheet(
    question,
    choices(
      button([icon("check"), label], act, "danger big"),
      button([icon("close"), t("cancel")], closeSheet, "big"),
    ),
  );

let toastTimer;

// With the tone "calm" it is no error, and goes in the bar.
export function toast(text, tone = "") {
  const node = byId("toast") ?? el("p", { id: "toast", role: "alert" });
  Object.assign(node, { textContent: text, hidden: false });
  if (tone === "calm" && !byId("sheet").open) byId("bar").prepend(node);
  else topLayer().append(node);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (node.hidden = true), 7000);
}
