// The stepper's controls and keys, shared by encoding and training.
import { button, el, number, onAnyKey } from "./dom.js";

const SPEEDS = [["slow", 2000], ["medium", 900], ["fast", 250]];
const ICONS = {
  first: "M3 2h2v12H3zM14 2v12L5 8z",
  back: "M10.5 2 4.5 8l6 6 1.5-1.5L7.5 8 12 3.5z",
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  forward: "M5.5 2l6 6-6 6L4 12.5 8.5 8 4 3.5z",
  last: "M11 2h2v12h-2zM2 2v12l9-6z",
};

function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

export class Transport {
  /** `onStep(step, advanced)` draws a step; `advanced` is true when it follows straight on from the one before. */
  constructor(onStep, onOverrun) {
    [this.onStep, this.onOverrun] = [onStep, onOverrun];
    this.step = this.count = 0;
    const actions = {
      first: ["First step", "Home", () => this.jump(0)],
      back: ["Back", "ArrowLeft", () => this.jump(this.step - 1)],
      play: ["Play", " ", () => this.togglePlay()],
      forward: ["Forward", "ArrowRight", () => this.jump(this.step + 1)],
      last: ["Last step", "End", () => this.jump(this.count)],
    };
    const keyNames = { ArrowLeft: "←", ArrowRight: "→", " ": "space" };
    this.buttons = Object.entries(actions).map(([name, [label, key, act]]) =>
      button(icon(name), act, { "aria-label": label, title: `${label} (${keyNames[key] ?? key})` }));
    this.keys = new Map(Object.values(actions).map(([, key, act]) => [key, act]));
    this.clickerKeys = new Map([["PageUp", () => this.click(-1)], ["PageDown", () => this.click(1)]]);
    this.slider = el("input", { type: "range", min: 0, "aria-label": "Step", oninput: () => this.jump(+this.slider.value) });
    this.speed = el("select", { "aria-label": "Speed" },
      SPEEDS.map(([name, delay]) => el("option", { value: delay, selected: name === "medium" }, name)));
    this.position = el("span.position");
    this.element = el("span.transport", {}, el("span.choices", {}, this.buttons), this.speed, this.slider, this.position);
    this.listen();
  }

  listen() {
    onAnyKey(this.element, (event) => {
      const [target] = event.composedPath();
      const act = this.keys.get(event.key) ?? (this.element.closest(".presenting") && this.clickerKeys.get(event.key));
      if (!act || event.altKey || event.ctrlKey || event.metaKey || !this.element.offsetParent) return;
      const typing = target !== this.slider && !this.clickerKeys.has(event.key) && target.closest?.("input, textarea, select, [role=dialog], [role=slider], [role=radio], [role=tab], [role=listbox], canvas");
      const pressing = event.key === " " && target.closest?.("button, summary, a");
      if (typing || pressing) return;
      event.preventDefault();
      act();
    });
  }

  reset(count, step = 0) {
    this.count = this.slider.max = count;
    this.setPlaying(false);
    this.show(step);
  }

  jump(step) {
    this.moved = true;
    this.setPlaying(false);
    this.show(step);
  }

  /** Past either end, the host may turn to something else, such as the tour's next stop. */
  click(direction) {
    const step = this.step + direction;
    if (step >= 0 && step <= this.count) return this.jump(step);
    this.onOverrun(direction);
  }

  show(wanted) {
    const step = Math.max(0, Math.min(wanted, this.count));
    const advanced = step === this.step + 1;
    this.step = this.slider.value = step;
    this.position.textContent = `step ${number(step)} of ${number(this.count)}`;
    this.onStep(step, advanced);
  }

  togglePlay() {
    if (!this.timer && this.step === this.count) this.show(0);
    this.setPlaying(!this.timer && this.count > 0);
  }

  setPlaying(playing) {
    clearTimeout(this.timer);
    this.timer = playing && setTimeout(() => {
      this.show(this.step + 1);
      this.setPlaying(this.step < this.count && this.element.isConnected);
    }, +this.speed.value);
    const label = playing ? "Pause" : "Play";
    if (this.buttons[2].ariaLabel !== label) {
      this.buttons[2].replaceChildren(icon(label.toLowerCase()));
      this.buttons[2].ariaLabel = label;
    }
  }
}
