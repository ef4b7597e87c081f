// The menus that open under a button: Share, and More filters.

/** Each closes on Escape, and when the pointer or the focus goes elsewhere. */
export function wirePopups() {
  const openPopups = () => document.querySelectorAll("details.menu[open]");
  const closeOthers = (/** @type {Event} */ event) => {
    for (const popup of openPopups()) if (!event.composedPath().includes(popup)) popup.removeAttribute("open");
  };
  document.addEventListener("pointerdown", closeOthers);
  document.addEventListener("focusin", closeOthers);
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") for (const popup of openPopups()) closePopup(popup);
  });
}

/** @param {Element} popup */
export function closePopup(popup) {
  popup.removeAttribute("open");
  popup.querySelector("summary")?.focus();
}
