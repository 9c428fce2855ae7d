// The page's words, from the files in messages/ and in each game's texts/.

import texts from "/texts.js";
import { recall } from "./storage.js";

export const LANGUAGES = { en: "English", nl: "Nederlands" };
export const language = [recall("language"), ...navigator.languages.map((tag) => tag.slice(0, 2)), "en"].find(
  (tag) => tag in LANGUAGES,
);
document.documentElement.lang = language;

const messages = texts[language];
const known = (table, key) => (Object.prototype.hasOwnProperty.call(table, key) ? table[key] : undefined);
const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, key) => values[key]);

// A text with two forms picks one by `n`. Without a text for `key`, as for a new game's verb, `otherwise` stands.
export function t(key, values = {}, otherwise = key) {
  const text = known(messages.page, key) ?? otherwise;
  return filled(Array.isArray(text) ? text[values.n === 1 ? 0 : 1] : text, values);
}

export const has = (key) => known(messages.page, key) !== undefined;

export const rulesOf = (game) => known(messages.rules, game) ?? [];

export const cardName = (card) => (card === "?" ? t("card.unread") : (known(messages.cards, card) ?? card));

function worded(text, values) {
  const cards = ["card", "seen"].filter((key) => key in values).map((key) => [key, cardName(values[key])]);
  return filled(text, { ...values, ...Object.fromEntries(cards) });
}

// Text with no id, as in the logs of the first release, stays in the words that it came in.
const sayPart = ({ id, values, text }) => (known(messages.said, id) ? worded(messages.said[id], values) : text);

// What the laptop says: a list of parts, each with an id, its values and its English. Plain English does too.
export const say = (parts) => (typeof parts === "string" ? [{ text: parts }] : (parts ?? [])).map(sayPart).join(" ");
