// The guard's help, as the menu and the set-up both offer it.

import { choice, el } from "./dom.js";
import { t } from "./i18n.js";

export const LEVELS = ["full", "hint", "challenge", "off"];
const SENSITIVITIES = ["low", "normal", "high"];

const settings = (kind, values, current, chosen) =>
  el(
    "div",
    { className: "settings" },
    values.map((value) =>
      choice([el("b", {}, t(`${kind}.${value}`)), el("span", {}, t(`${kind}.${value}.says`))], value === current, () =>
        chosen(value),
      ),
    ),
  );

export const helpLevels = (current, chosen) => settings("help", LEVELS, current, chosen);

export const sensitivities = (current, chosen) => settings("sensitivity", SENSITIVITIES, current, chosen);
