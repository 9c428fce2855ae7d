// A video that is dropped anywhere on the page.

import { byId } from "../lib/dom.js";

// An open sheet may want a drop of its own.
const isOurs = ({ dataTransfer }) => dataTransfer.types.includes("Files") && !byId("sheet").open;

export function onDroppedFile(take) {
  document.addEventListener("dragover", (event) => isOurs(event) && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  });
}
