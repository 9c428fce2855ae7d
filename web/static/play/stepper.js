// A number of cards, with a button on either side.

import { button, el } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

// `kind` is its name in plain words. Its `output` holds the number.
export function stepper(label, kind, start, changed, least = 0) {
  const output = el("output", {}, start);
  const step = (sign, by, key) =>
    button(sign, () => changed((output.value = Math.max(Number(output.value) + by, least))), "", { ariaLabel: t(key, { kind }) });
  const controls = el("span", { className: "controls" }, step("−", -1, "stepper.fewer"), output, step("+", 1, "stepper.more"));
  return el("div", { className: "count-row" }, el("span", {}, label), controls);
}
