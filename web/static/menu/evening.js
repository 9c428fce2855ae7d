// Exports a recorded evening to a folder on the laptop.

import { post } from "../lib/api.js";
import { button, el, icon, openSheet, toast } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

const PATIENCE = 1800000;

export function exportButton(game) {
  const label = el("span", {}, t("export"));
  const offer = button([icon("save"), label], async () => {
    [offer.disabled, label.textContent] = [true, t("export.busy")];
    await post(`games/${game}/export`, {}, {}, PATIENCE).then(
      ({ folder }) =>
        openSheet(t("export.done"), el("p", {}, t("export.where")), el("code", {}, folder), el("p", {}, t("export.says"))),
      (error) => toast(error.message),
    );
    [offer.disabled, label.textContent] = [false, t("export")];
  });
  return offer;
}
