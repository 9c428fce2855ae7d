// The live check: what to change about the light and the camera.

import { pause, post } from "../lib/api.js";
import { el, fill, icon } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { advice, finding } from "../play/blind.js";
import { draft } from "./draft.js";

const EVERY = 1500;

// Why the end of the set-up would refuse this table, if it would.
export const refusal = (camera) =>
  post("layout", { camera }).then(
    () => null,
    (error) => error.message,
  );

// `camera` gives the table as it stands, or nothing. It runs for as long as its panel is on the page.
// A video has been filmed already, so advice would come too late.
export function liveCheck(camera) {
  if (draft.video) return null;
  const panel = el("div", { className: "check", role: "status" }, el("p", { className: "dim" }, t("check.busy")));
  (async () => {
    let [before, shown] = [null, null];
    await pause(300);
    for (; panel.isConnected && !panel.closest("[hidden]"); await pause(EVERY)) {
      const found = await post("check", { camera: camera() }).catch((error) => error);
      const texts = found instanceof Error ? [found.message] : found.map(advice);
      // A hand that passes over the piles is no finding: a new one has to last.
      const lasting = texts.filter((text) => found instanceof Error || (before ?? texts).includes(text));
      before = texts;
      if (String(lasting) === shown) continue;
      shown = String(lasting);
      fill(
        panel,
        lasting.length ? lasting.map(finding) : el("p", { className: "good" }, icon("check"), t("check.good")),
      );
    }
  })();
  return panel;
}
