// Present, share and save: the buttons that Explore and Train have in common.
import { button, el, onAnyKey } from "./dom.js";
import { saveSvg } from "./save_svg.js";

/** `pictures` maps a name to a function that gives the element to save. `send(action)` tells the host. */
export function drawToolbar(pictures, send) {
  const items = new Map(Object.entries(pictures).map(([name, source]) =>
    [name, button(name, () => { saveSvg(source(), name.replaceAll(" ", "-")); close(); })]));
  const save = el("details.menu", {}, el("summary", {}, "Save SVG"), el("div", {}, [...items.values()]));
  const close = () => { save.open = false; save.firstChild.focus(); };
  save.onkeydown = ({ key }) => { if (key === "Escape") close(); };
  save.addEventListener("focusout", ({ relatedTarget }) => { if (!save.contains(relatedTarget)) save.open = false; });
  save.lastChild.onmousedown = (event) => event.preventDefault(); // Safari would take the focus away before the click
  const present = button("Present", () => send("present"), { title: "Large type, no clutter" });
  const toolbar = el("span.toolbar", {}, el("div.clutter", {}, save), button("Share", () => send("share"), { title: "A link and QR code for this view" }), present);
  const exitOnEscape = (event) => {
    const busy = event.composedPath()[0].matches("textarea") || document.querySelector("[role=dialog]");
    if (event.key === "Escape" && toolbar.closest(".presenting") && !busy) send("present");
  };
  onAnyKey(toolbar, exitOnEscape, true);
  toolbar.showPresenting = (presenting) => { present.textContent = presenting ? "Exit" : "Present"; };
  toolbar.offer = (name, offered) => { items.get(name).hidden = !offered; };
  return toolbar;
}
