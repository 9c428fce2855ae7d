// Stand-ins for what Safari 14 lacks. tests/browser/test_safari_14.py finds whatever else would need one.

window.AudioContext ??= window.webkitAudioContext;

// Until Safari 15.4 a dialog is an element like any other. The style `by-hand` lays it over the page.
for (const dialog of document.querySelectorAll("dialog")) {
  if (dialog.showModal) continue;
  const setOpen = (open) => {
    dialog.toggleAttribute("open", open);
    document.body.classList.toggle("behind-dialog", open);
  };
  Object.defineProperty(dialog, "open", { get: () => dialog.hasAttribute("open") });
  Object.assign(dialog, { className: "by-hand", showModal: () => setOpen(true), close: () => setOpen(false) });
  dialog.setAttribute("role", "dialog");
  dialog.setAttribute("aria-modal", "true");
}

const takesRoom = (style) => style.display !== "none" && !["absolute", "fixed"].includes(style.position);

function flexItems(box) {
  return [...box.childNodes].flatMap((node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data.trim() ? [node] : [];
    const style = node instanceof Element && getComputedStyle(node);
    return style.display === "contents" ? flexItems(node) : style && takesRoom(style) ? [node] : [];
  });
}

function marginsFor(box) {
  const { display, flexDirection, flexWrap, rowGap, columnGap } = getComputedStyle(box);
  if (!display.endsWith("flex")) return [];
  const after = { row: "Right", "row-reverse": "Left", column: "Bottom", "column-reverse": "Top" }[flexDirection];
  const items = flexItems(box);
  return [
    ...items.slice(0, -1).map((item) => [item, `margin${after}`, flexDirection.startsWith("row") ? columnGap : rowGap]),
    ...(flexWrap === "wrap" ? items.map((item) => [item, "marginBottom", rowGap]) : []),
  ]
    .filter(([item, , gap]) => item.style && parseFloat(gap))
    .map(([item, side, gap]) => [item, side, parseFloat(getComputedStyle(item)[side]) + parseFloat(gap)]);
}

let margins = [];

// Safari 14.0 knows of a flex box's gap, but leaves none. So each item gets as much margin.
export function marginsForGaps() {
  for (const [item, side] of margins) item.style[side] = "";
  margins = [...document.querySelectorAll("body *")].flatMap(marginsFor);
  for (const [item, side, width] of margins) item.style[side] = `${width}px`;
}

function leavesGaps() {
  const box = document.body.appendChild(document.createElement("div"));
  Object.assign(box.style, { display: "flex", flexDirection: "column", rowGap: "1px" });
  box.append(document.createElement("i"), document.createElement("i"));
  const left = box.scrollHeight > 0;
  box.remove();
  return left;
}

if (!leavesGaps()) {
  const changes = { subtree: true, childList: true, attributeFilter: ["class", "hidden", "open"] };
  new MutationObserver(marginsForGaps).observe(document.body, changes);
  addEventListener("resize", marginsForGaps);
  marginsForGaps();
}
