// The QR codes: one pairs a tablet, and one makes a phone a camera.

import { ask, latest, post } from "../lib/api.js";
import { button, choice, choices, closeSheet, confirmFirst, el, fill, icon, openSheet, toast } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { browserWarning } from "./warning.js";

const EXPLAIN_AFTER = 30000;
const opened = Date.now();

// `connected` tells when the code has done its work. Until then, after a while, the panel says what may be in the way.
function codePanel(camera, connected, since) {
  const [code, status] = [el("div", { className: "code" }), el("div", { role: "status" })];
  let edition;
  async function showCode(address = "") {
    edition = latest().pairing;
    const query = new URLSearchParams({ address, camera });
    const links = await ask(`pairing?${query}`).catch((error) => error);
    if (links instanceof Error) {
      status.remove();
      return fill(code, el("p", { className: "finding", role: "alert" }, icon("warning"), links.message));
    }
    const chosen = address || links.addresses[0];
    fill(
      code,
      el("p", {}, t(camera ? "phone.scan" : "pair.says")),
      el("img", { className: "qr", src: `/api/pairing.svg?${query}&${edition}`, alt: t("pair.code") }),
      el("p", { className: "link" }, links.url),
      links.addresses.length > 1 && choices(links.addresses.map((it) => choice(it, it === chosen, () => showCode(it)))),
      links.url.startsWith("https") && browserWarning(),
    );
  }
  let shown;
  const timer = setInterval(() => {
    if (!status.isConnected) return clearInterval(timer);
    // After unpairing, the code on show is dead.
    if (edition !== latest().pairing) showCode();
    const now = connected() ? "connected" : Date.now() - since > EXPLAIN_AFTER ? "late" : "waiting";
    if (now === shown) return;
    shown = now;
    const tips = el(
      "ul",
      {},
      ["wifi", "guest", "firewall", "address"].map((key) => el("li", {}, t(`pair.${key}`))),
    );
    fill(
      status,
      now === "connected" && el("p", { className: "good" }, icon("check"), t("pair.connected")),
      now === "late" && el("div", { className: "finding" }, el("b", {}, t("pair.late")), tips),
    );
  }, 300);
  showCode();
  return el("div", { className: "pairing" }, code, status);
}

export const tabletPanel = (since = opened) => codePanel("", () => latest().device.tablets > 0, since);

export function showPairing() {
  const { table, floor } = latest().camera;
  const asks = [table, floor].includes("phone") ? "pair.revoke.sure.phone" : "pair.revoke.sure";
  const unpair = async () => {
    closeSheet();
    toast(
      await post("unpair").then(
        () => t("pair.revoked"),
        (error) => error.message,
      ),
    );
  };
  openSheet(
    t("pair.title"),
    tabletPanel(Date.now()),
    choices(button(t("pair.revoke"), confirmFirst(t(asks), t("pair.revoke"), unpair))),
  );
}

export function showPhoneCode(role) {
  const sending = () => latest().camera.working.includes(role);
  openSheet(t(`phone.${role}`), codePanel(role, sending, Date.now()));
}
