// For a deck from the shop: which of its cards stands for what.

import { cardPicture, el } from "../lib/dom.js";
import { cardName, t } from "../lib/i18n.js";

function printedName({ printed, copies }) {
  const x = t(`printed.${printed}`, {}, printed);
  return copies ? t("stand_ins.some", { n: copies, x }) : x;
}

export function standIns({ stand_ins: all = {} }) {
  const others = Object.entries(all).filter(([card, its]) => its.some((it) => it.printed !== card));
  const row = ([card, its]) =>
    el("li", {}, cardPicture(card, ""), el("span", {}, el("b", {}, cardName(card)), el("br"), its.map(printedName).join(", ")));
  return (
    others.length > 0 && [
      el("h3", {}, t("stand_ins")),
      el("ul", { className: "rules stand-ins" }, others.map(row)),
      others.some(([, its]) => its.some((it) => it.copies)) && el("p", {}, t("stand_ins.rest")),
    ]
  );
}
