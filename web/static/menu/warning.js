// The browser's one warning about the laptop's own certificate, drawn with what to tap on it.

import { el, icon } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

const drawing = (browser) =>
  el(
    "figure",
    {},
    el(
      "div",
      { className: "screen" },
      icon("warning"),
      el("b", {}, t(`warning.${browser}.title`)),
      el(
        "ol",
        {},
        ["first", "then"].map((step) => el("li", {}, t(`warning.${browser}.${step}`))),
      ),
    ),
    el("figcaption", {}, t(`warning.${browser}`)),
  );

export const browserWarning = () =>
  el("div", { className: "browser-warning" }, el("p", {}, t("warning.says")), ["safari", "chrome"].map(drawing));
