// A browser that cannot read the other scripts would show a dead page, so this one is in the oldest JavaScript.

// Both came with Safari 14, and with the Chrome and the Firefox of that year.
if (!Element.prototype.replaceChildren || !window.Promise || !Promise.any) {
  document.addEventListener("DOMContentLoaded", function () {
    var notice = document.createElement("h1");
    notice.style.margin = "1em";
    notice.textContent = /^nl/.test(navigator.language)
      ? "Deze browser is te oud voor Mothguard. Werk het apparaat bij naar iOS 14 of Chrome 86 of nieuwer, of pak een ander."
      : "This browser is too old for Mothguard. Update the device to iOS 14 or Chrome 86 or later, or use another.";
    document.body.textContent = "";
    document.body.appendChild(notice);
  });
}
