// Small DOM helpers. Text only ever enters the page as text nodes.

import { cardName, t } from "./i18n.js";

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

const ICONS = {
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  pause: "M9 5v14M15 5v14",
  play: "M7 4v16l13-8z",
  rules: "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  menu: "M4 6h16M4 12h16M4 18h16",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9.5a2.5 2.5 0 1 0 .01 0",
  shield: "M12 3 4 6v6c0 5 4 8 8 9 4-1 8-4 8-9V6z",
  lock: "M6 11h12v9H6zM8 11V8a4 4 0 0 1 8 0v3",
  open: "M6 11h12v9H6zM8 11V7a4 4 0 0 1 8-1",
  ban: "M12 3a9 9 0 1 0 .01 0M6 6l12 12",
  check: "m4 13 5 5L20 7",
  close: "M6 6l12 12M18 6 6 18",
  warning: "M12 4 2 20h20zM12 10v5M12 17.5v.01",
  tablet: "M6 3h12v18H6zM11 18h2",
  phone: "M3 7h18v10H3zM12 9.5a2.5 2.5 0 1 0 .01 0",
  hand: "M8 13V5a1.5 1.5 0 0 1 3 0v5h5a3 3 0 0 1 3 3v2c0 4-2 6-6 6s-5-3-8-7c0-2 2-2 3-1",
  star: "m12 3 2.7 6 6.3.6-4.8 4.3 1.5 6.4L12 17l-5.7 3.3 1.5-6.4L3 9.6 9.3 9z",
};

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

let deck = "";

// Card pictures are kept by the browser, under the deck's name.
export const useDeck = (deckName) => (deck = deckName);

export function cardPicture(card, alt = cardName(card)) {
  const picture = el("img", {
    className: "card",
    alt,
    src: `/api/card.jpg?${new URLSearchParams({ name: card, deck })}`,
  });
  picture.onerror = () => picture.replaceWith(el("span", { className: "card plain" }));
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

export function openSheet(title, ...content) {
  const sheet = byId("sheet");
  const close = button(icon("close"), closeSheet, "", { ariaLabel: t("close") });
  fill(
    sheet,
    el("div", { className: "head" }, el("h2", { id: "sheet-title" }, title), close),
    el("div", { className: "body" }, content),
  );
  if (!sheet.open) sheet.showModal();
  sheet.scrollTop = 0;
}

export function closeSheet() {
  byId("sheet").close();
  byId("sheet").replaceChildren();
}

export const confirmFirst = (question, label, act) => () =>
  openSheet(question, choices(button(label, act, "danger big"), button(t("cancel"), closeSheet, "big")));

let toastTimer;

export function toast(text) {
  const node = byId("toast") ?? el("p", { id: "toast", role: "alert" });
  // A dialog covers everything outside it.
  (byId("sheet").open ? byId("sheet") : document.body).append(
    Object.assign(node, { textContent: text, hidden: false }),
  );
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (node.hidden = true), 7000);
}
