// What this browser remembers. Where it may not, as in a private window, that lasts until the reload.

const VERSION = 1;
const values = {};

export function recall(key) {
  try {
    const stored = JSON.parse(localStorage.getItem(`mothguard-${key}`));
    return stored?.version === VERSION ? stored.value : values[key];
  } catch {
    return values[key];
  }
}

export function keep(key, value) {
  values[key] = value;
  try {
    localStorage.setItem(`mothguard-${key}`, JSON.stringify({ version: VERSION, value }));
  } catch {
    // `values` has it.
  }
}
