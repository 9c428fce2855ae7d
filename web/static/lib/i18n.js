// The page's words, from the files in messages/.

import { recall } from "./storage.js";

export const LANGUAGES = { en: "English", nl: "Nederlands" };
export const language = [recall("language"), ...navigator.languages.map((tag) => tag.slice(0, 2)), "en"].find(
  (tag) => tag in LANGUAGES,
);
document.documentElement.lang = language;

const messages = await (await fetch(`/static/messages/${language}.json`)).json();
const known = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);
const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, key) => values[key]);

// A text with two forms picks one by `n`. Without a text for `key`, as for a new game's verb, `otherwise` stands.
export function t(key, values = {}, otherwise = key) {
  const text = known(messages.page, key) ?? otherwise;
  return filled(Array.isArray(text) ? text[values.n === 1 ? 0 : 1] : text, values);
}

export const rulesOf = (game) => known(messages.rules, game) ?? [];

export const cardName = (card) => (card === "?" ? t("card.unread") : (known(messages.cards, card) ?? card));

const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
let names = [];
let patterns = null;

export function useNames(players) {
  if (JSON.stringify(players) !== JSON.stringify(names)) [names, patterns] = [players, null];
}

function compiled() {
  const anyName = [...names]
    .sort((a, b) => b.length - a.length)
    .map(escaped)
    .concat("[^.]+?")
    .join("|");
  const kinds = {
    player: anyName,
    other: anyName,
    card: "[^.]+?",
    seen: "[^.]+?",
    n: "\\d+",
    m: "\\d+",
    k: "\\d+",
    x: ".+?",
    y: ".+?",
  };
  const pattern = (english) => escaped(english).replace(/\\\{(\w+)\\\}/g, (_, key) => `(?<${key}>${kinds[key]})`);
  return Object.entries(messages.sentences).map(([english, text]) => [
    new RegExp(`^${pattern(english)}(?= |$)`, "u"),
    text,
  ]);
}

// The laptop speaks English, and its log keeps what it said. Each sentence is looked up by its English form.
export function say(english) {
  if (!english) return "";
  for (const [pattern, text] of (patterns ??= compiled())) {
    const found = pattern.exec(english);
    if (!found) continue;
    const values = { ...found.groups };
    for (const key of ["card", "seen"]) values[key] &&= cardName(values[key]);
    return `${filled(text, values)} ${say(english.slice(found[0].length + 1))}`.trim();
  }
  const [, sentence, rest] = /^(.*?[.!?:](?= )|.*) ?(.*)$/su.exec(english);
  return `${sentence} ${say(rest)}`.trim();
}
