// The way to the demo, which is another Mothguard on the same laptop, and the way back.

import { post } from "../lib/api.js";
import { button, el, icon, toast } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

// Only a port, so that no link can make the way back lead elsewhere.
export const cameFrom = /^#from=(\d+)$/.exec(location.hash)?.[1];

export function demoButton() {
  const label = el("span", {}, t("demo"));
  const offer = button([icon("play"), label], async () => {
    [offer.disabled, label.textContent] = [true, t("demo.starting")];
    await post("demo", {}, {}, 180000).then(
      ({ url }) => location.assign(`${url}#from=${location.port || 80}`),
      (error) => toast(error.message),
    );
    [offer.disabled, label.textContent] = [false, t("demo")];
  });
  return offer;
}

export async function leaveDemo() {
  await post("quit").catch(() => {});
  location.replace(`//${location.hostname}:${cameFrom}/`);
}
