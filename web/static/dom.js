// Small DOM helpers. Text only ever enters the page as text nodes.

export const byId = (id) => document.getElementById(id);

export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const button = (label, onclick, className = "") =>
  el("button", { type: "button", onclick, className }, label);

export const count = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

export const cardName = (card) => (card === "?" ? "an unread card" : card);

export function cardPicture(card) {
  const picture = el("img", { className: "card", alt: card, src: `/api/card.jpg?name=${encodeURIComponent(card)}` });
  picture.onerror = () => picture.replaceWith(el("span", { className: "card plain" }));
  return picture;
}

const shown = new WeakMap();

// Redraws only on a real change, so that a button is not swapped from under a finger.
export function redraw(node, data, draw) {
  const key = JSON.stringify(data);
  if (shown.get(node) === key) return;
  shown.set(node, key);
  node.replaceChildren(...el("div", {}, draw()).childNodes);
}

export function openSheet(title, ...content) {
  const sheet = byId("sheet");
  const heading = el("header", {}, el("h2", { id: "sheet-title" }, title), button("Close", closeSheet));
  sheet.replaceChildren(el("div", {}, heading, content));
  if (!sheet.open) sheet.showModal();
}

export const closeSheet = () => byId("sheet").close();

let toastTimer;

export function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), 7000);
}
