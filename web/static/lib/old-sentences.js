// Translates English that came without an id, as the sentences in old logs do, by its wording.

const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const NUMBER = "\\d+";

function patterns(sentences, names) {
  const player = [...names]
    .sort((a, b) => b.length - a.length)
    .map(escaped)
    .concat("[^.]+?")
    .join("|");
  const kinds = { player, card: "[^.]+?", seen: "[^.]+?", n: NUMBER, m: NUMBER };
  const pattern = (english) =>
    escaped(english).replace(/\\\{(\w+)\\\}/g, (_, key) => `(?<${key}>${kinds[key] ?? ".+?"})`);
  return Object.entries(sentences).map(([english, text]) => [new RegExp(`^${pattern(english)}(?= |$)`, "u"), text]);
}

// Gives each sentence of `english` as [text, values]. One that `sentences` lacks stays English, with no values.
export function recognised(english, sentences, names) {
  const known = patterns(sentences, names);
  const found = [];
  for (let rest = english; rest; ) {
    const [pattern, text] = known.find(([it]) => it.test(rest)) ?? [/^(?:.*?[.!?:](?= )|.+)/su];
    const match = pattern.exec(rest);
    found.push(text ? [text, { ...match.groups }] : [match[0], null]);
    rest = rest.slice(match[0].length + 1);
  }
  return found;
}
