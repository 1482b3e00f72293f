// The text box, with a highlight behind it, and the controls for what it holds.
import { button, choices, el, fill, number } from "./dom.js";

const FORMS = { hex: /^[\s\da-fx,:\\]*$/i, bits: /^[\s01_,]*$/, ids: /^[\s\d,;[\]()]*$/ };
const NOTCHES = 200;

export class Editor {
  /** `onEdit(changes)` gets any of text, input and merges. */
  constructor(onEdit) {
    this.onEdit = onEdit;
    this.box = el("textarea", { "aria-label": "Text", rows: 1, spellcheck: "false", dir: "auto", placeholder: "Type or paste some text" });
    this.box.oninput = () => onEdit({ text: this.box.value });
    this.backdrop = el("div.backdrop", { "aria-hidden": "true", dir: "auto" });
    this.examples = el("span.examples");
    this.forms = choices("Input as", ["text", "hex", "bits", "ids"].map((form) =>
      [form, form, form === "ids" ? "Paste ids to decode them" : `Type the input as ${form}`]), (form) => this.switchTo(form));
    this.element = el("div", {},
      el("div.editor", {}, this.backdrop, this.box),
      el("div.row.clutter.inputs", {}, this.examples, el("span.push", {}, el("span.hint", {}, "input as "), this.forms)));
  }

  /** Only for a deliberate change. Writing the server's echo back would drop keystrokes. */
  set(text, input) {
    [this.box.value, this.input] = [text, input];
    this.forms.select(input);
  }

  update(data) {
    this.data = data;
    const names = JSON.stringify(data.examples);
    if (names === this.shownExamples) return;
    this.shownExamples = names;
    fill(this.examples, data.examples.map(([name, text, input]) => button(name, () => this.choose(text, input))));
  }

  choose(text, input) {
    this.set(text, input);
    this.onEdit({ text, input });
  }

  /** What is there already is kept if it reads in the new form, and otherwise converted. Switching back undoes it. */
  switchTo(form) {
    const [typed, from] = [this.box.value, this.input];
    if (form === from) return;
    const before = this.beforeSwitch;
    if (before?.input === form && before.became === typed) return this.choose(before.text, form);
    this.convert(form, typed);
    const original = before?.became === typed ? before : { text: typed, input: from };
    this.beforeSwitch = { ...original, became: this.box.value };
  }

  convert(form, typed) {
    const { asText, asHex, ids } = this.data.result;
    if (this.data.result.error || (this.input === "text" && FORMS[form].test(typed))) return this.choose(typed, form);
    const bytes = this.input === "text" ? [...new TextEncoder().encode(typed)] : (asHex.match(/\w\w/g) ?? []).map((hex) => parseInt(hex, 16));
    const digits = (base, width) => bytes.map((byte) => byte.toString(base).padStart(width, "0")).join(" ");
    this.choose({ text: asText, hex: digits(16, 2), bits: digits(2, 8), ids: ids.join(" ") }[form], form);
  }

  highlight(units) {
    if (!units || this.input !== "text") return fill(this.backdrop);
    const text = this.box.value;
    fill(this.backdrop, text.slice(0, units[0]), el("mark", {}, text.slice(...units)), text.slice(units[1], units[1] + 2000), "\n");
    this.backdrop.style.width = `${this.box.clientWidth}px`;
    this.backdrop.scrollTop = this.box.scrollTop;
  }
}

/** "Use only the first k merges". The slider is cubic, because most changes come in the first few hundred. */
export class MergeLimit {
  constructor(onEdit) {
    const choose = (merges) => {
      const limit = Math.max(0, Math.min(Math.round(merges), this.total));
      this.count.value = limit;
      onEdit({ merges: limit === this.total ? null : limit });
    };
    this.slider = el("input", { type: "range", min: 0, max: NOTCHES, "aria-label": "Merges used, slider" });
    this.slider.oninput = () => choose(this.total * (this.slider.value / NOTCHES) ** 3);
    this.count = el("input", { type: "number", min: 0, "aria-label": "Merges used" });
    this.count.oninput = () => {
      if (this.count.value === "") return;
      choose(+this.count.value);
      this.moveSlider();
    };
    this.of = el("span");
    this.element = el("span.limit", { title: "Use only the first merges, to watch tokens grow with the vocabulary" },
      "Use the first", this.count, this.of, this.slider);
  }

  set(merges, total) {
    this.total = this.count.max = total;
    this.count.value = Math.min(merges ?? total, total);
    this.of.textContent = `of ${number(total)} merges`;
    this.element.hidden = !total;
    this.moveSlider();
  }

  moveSlider() {
    this.slider.value = NOTCHES * Math.cbrt(this.count.value / this.total);
  }
}
