// A button that unfolds a panel.
import { button, el } from "./dom.js";

/** Returns the element, with `item(text, act)` to make a button that also closes it. */
export function menu(title, classes = "") {
  const panel = el("div.panel");
  const element = el(`details.menu.${classes}`, {}, el("summary", {}, `${title} ▾`), panel);
  const close = () => {
    element.open = false;
    element.firstChild.focus();
  };
  element.onkeydown = ({ key }) => { if (key === "Escape") close(); };
  element.addEventListener("focusout", ({ relatedTarget }) => { if (!element.contains(relatedTarget)) element.open = false; });
  panel.onmousedown = (event) => { if (!event.target.matches("select")) event.preventDefault(); }; // Safari would take the focus away
  const item = (text, act) => button(text, () => { close(); act(); });
  return Object.assign(element, { panel, item, close });
}

export const section = (title, ...controls) => el("div.section", { role: "group", "aria-label": title }, el("span.hint", {}, title), el("span.controls", {}, controls));
