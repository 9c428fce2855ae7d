// Undo and Redo, which say what they did.

import { latest, send } from "../lib/api.js";
import { toast } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { sentence } from "./moves.js";
import { speak } from "./voice.js";

export async function undoDeed(command) {
  const deed = latest()[command];
  if (!deed || !(await send(`deeds/${deed.id}/${command}`))) return;
  const values = { player: deed.player, move: deed.move && sentence(deed.move), answer: t(`answer.${deed.answer}`) };
  const says = t(`${command}.done`, { what: t(`deed.${deed.kind}`, values) });
  toast(says, "calm");
  // That there was an alert to answer is the guard's secret.
  if (deed.kind !== "verdict") speak([says], { interrupts: false });
}
