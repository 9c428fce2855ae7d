// Each player's creature and colour, by which a child who cannot read knows them.

import { latest, send } from "../lib/api.js";
import { choice, choices, el, icon, name, openSheet } from "../lib/dom.js";
import { rulesIn } from "../lib/games.js";
import { t } from "../lib/i18n.js";

const LOOKS = {
  creature: ["cat", "owl", "frog", "rabbit", "fish", "bear", "bee", "turtle"],
  colour: ["orange", "blue", "green", "pink", "yellow", "purple", "teal", "red"],
};

const CATCH_LIMITS = ["usual", "1", "2", "3", "5", "8"];

const badge = ({ creature, colour }) => el("span", { className: `creature ${colour}` }, icon(creature));

export const looksOf = (player) => new Map(Object.entries(latest().people ?? {})).get(player);

export const creatureOf = (player) => looksOf(player) && badge(looksOf(player));

export const person = (player) => [creatureOf(player), name(player)];

export function pickLooks(player) {
  const own = looksOf(player);
  const pick = (key, value) => async () =>
    (await send("players", { player, choice: key, value }, { keepsSheet: true })) && pickLooks(player);
  const limit = (value) =>
    choice(value === "usual" ? t("catch_limit.usual") : value, own.catch_limit === value, pick("catch_limit", value));
  const offer = (key) => (value) => {
    const offered = choice(badge({ ...own, [key]: value }), own[key] === value, pick(key, value));
    return Object.assign(offered, { ariaLabel: t(`${key}.${value}`) });
  };
  openSheet(
    [creatureOf(player), " ", player],
    Object.entries(LOOKS).map(([key, values]) => [
      el("h3", {}, t(key)),
      el("div", { className: "looks" }, values.map(offer(key))),
    ]),
    rulesIn(latest()).options.catch_limit && [
      el("h3", {}, t("catch_limit", { player })),
      choices(CATCH_LIMITS.map(limit)),
      latest().phase !== "dealing" && el("p", { className: "dim" }, t("catch_limit.later")),
    ],
  );
}
