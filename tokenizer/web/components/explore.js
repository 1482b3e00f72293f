// The Explore view: text box, tokens, stepper and pipeline. Its data is ExploreData in views/explore.py.
// It sends "view" when the visitor edits, "place" at every step, "overrun" when a clicker goes past either end, and
// "action" for Share, Present and a token's card.
import { button, chip, choices, depthInPage, el, fill, number } from "./dom.js";
import { Editor, MergeLimit } from "./editor.js";
import { EncodingStepper } from "./encoding_stepper.js";
import { describeToken, drawStrip } from "./strip.js";
import { drawToolbar } from "./toolbar.js";

const HINTS = {
  text: "Click a token to step through its word. ␣ is a space, ↵ a line break, ‹E2› a byte that is no visible character.",
  stored: "As a vocabulary file stores each token. On bytes, Ġ is a space and Ċ a line break; elsewhere ▁ is a space.",
  bytes: "The UTF-8 bytes of each token, in hex.",
  id: "The numbers that the model is given.",
};

class Explore {
  constructor(data, tell) {
    this.tell = tell;
    this.view = { ...data.view };
    this.wanted = data.opening; // the word, step and mode to show once a result is here
    this.form = "text";
    const edit = (changes) => this.send({ ...changes, start: 0, focus: 0 });
    this.editor = new Editor(edit);
    this.editor.set(data.view.text, data.view.input);
    this.limit = new MergeLimit(edit);
    this.stepper = new EncodingStepper(() => this.onStep(), (direction) => tell("overrun", direction));
    this.editor.box.onkeydown = ({ key }) => { if (key === "Escape") this.stepper.element.focus(); };

    [this.problem, this.decoded] = [el("p.problem", { role: "alert" }), el("p.decoded")];
    [this.counts, this.paging, this.detail] = [el("span.counts"), el("div.row.hint"), el("p.hint.detail.clutter")];
    this.strip = el("div.strip", { role: "group", "aria-label": "Tokens", onmouseleave: () => this.point(null) });
    this.pipeline = el("table");
    const forms = choices("Show tokens as", [["text", "text"], ["stored", "as stored"], ["bytes", "bytes"], ["id", "ids"]],
      (form) => { this.form = form; this.drawTokens(); });
    this.copy = button("Copy ids", () => this.copyIds());
    this.toolbar = drawToolbar(
      { "this step": () => this.stepper.scene, "token strip": () => this.strip, "merge tree": () => this.stepper.figure.querySelector(".tree") ?? this.stepper.figure },
      (action) => this.act(action));
    this.results = el("div", {},
      el("div.row", {}, this.counts, el("span.push.extra", {}, el("span.hint", {}, "show "), forms), el("span.clutter", {}, this.copy)),
      this.decoded, this.strip, this.paging, this.detail, this.stepper.element,
      el("details.pipeline.clutter", {},
        el("summary", {}, "Pipeline: added tokens → normalizer → pre-tokenizer → model → post-processor → decoder"), this.pipeline));
    this.element = el(`div.app.${data.compact ? "compact" : ""}`, {},
      el("div.row", {}, this.limit.element, el("span.push", {}, this.toolbar)), this.editor.element, this.problem, this.results);
  }

  send(changes) {
    Object.assign(this.view, changes);
    this.stepper.transport.moved = false;
    this.tell("view", { ...this.view });
  }

  place() {
    return { step: this.stepper.transport.step, word: this.stepper.word, predict: this.stepper.predicting };
  }

  act(action, details = {}) {
    this.tell("action", { action, ...this.place(), ...details });
    if (action === "present") this.stepper.element.focus({ preventScroll: true });
  }

  update(data) {
    const sameTokenizer = data.tokenizer === this.data?.tokenizer;
    if (!sameTokenizer) {
      this.view = { ...this.view, merges: data.view.merges, start: 0, focus: data.view.focus };
      this.limit.set(data.view.merges, data.mergeCount);
    }
    // After a restart, the host has forgotten what the box holds.
    if (this.data && data.visit !== this.data.visit) this.send({ visit: data.visit });
    const unchanged = data.signature === this.data?.signature;
    this.data = data;
    this.element.classList.toggle("presenting", data.presenting);
    this.toolbar.showPresenting(data.presenting);
    this.editor.update(data);
    if (unchanged) return this.onStep();

    const { result } = data;
    fill(this.problem, result.error);
    this.results.hidden = Boolean(result.error);
    if (result.error) return;
    const { exact, text } = result.roundTrip;
    fill(this.counts, result.summary, " · ", el(`span.${exact ? "good" : "bad"}`, {}, exact ? "✓ " : "⚠ ", text));
    fill(this.decoded, result.decoded !== undefined && [el("span.hint", {}, "Decodes to "), el("bdi", {}, result.decoded)]);
    this.drawTokens();
    this.drawPaging(result.window);
    fill(this.pipeline, result.pipeline.map(drawStage));
    // Steps taken while this result was on its way still count.
    const { transport } = this.stepper;
    this.stepper.load(result.walkthrough, this.wanted ?? { step: transport.moved && sameTokenizer ? transport.step : 0 });
    this.toolbar.offer("merge tree", result.walkthrough.model === "BPE");
    this.wanted = null;
  }

  drawTokens() {
    fill(this.strip, drawStrip(this.data.result.strip, this.form, (node, token) => {
      node.onmouseenter = node.onfocus = () => this.point(token);
      if (token.id === undefined) return;
      node.onclick = () => this.select(token);
      node.onkeydown = (event) => this.onTokenKey(event, node);
      node.tabIndex = -1;
      node.role = "button";
    }));
    this.strip.querySelector("[data-token-id]")?.setAttribute("tabindex", 0);
    this.selected = null;
    this.point(null);
  }

  /** The strip is one tab stop. Up and down move within it, as left and right belong to the stepper. */
  onTokenKey(event, node) {
    const tokens = [...this.strip.querySelectorAll("[data-token-id]")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") node.click();
    if (!move) return;
    event.preventDefault();
    tokens[tokens.indexOf(node) + move]?.focus();
  }

  point(token) {
    const shown = token ?? this.selected;
    this.editor.highlight(token?.units);
    const card = shown && shown === this.selected && button("Open its card", () => this.act("card", { id: shown.id }));
    fill(this.detail, shown ? [chip(shown.text), " ", describeToken(shown), " ", card] : HINTS[this.form]);
  }

  select(token) {
    this.selected = token;
    this.point(token);
    if (token.word === null || token.word === undefined) return;
    const [first, last] = this.stepper.walk.tokens;
    if (token.index >= first && token.index < last) return this.stepper.narrow(token.word);
    this.wanted = { word: token.word };
    this.send({ focus: token.index });
  }

  drawPaging({ start, size, total }) {
    const turn = (text, to) => button(text, () => this.send({ start: to, focus: to }), { disabled: to < 0 || to >= total });
    const range = `Showing tokens ${number(start + 1)} to ${number(Math.min(start + size, total))} of ${number(total)}.`;
    fill(this.paging, total > size && [range, turn("Earlier", start - size), turn("Later", start + size)]);
  }

  onStep() {
    const { step, predict } = this.place();
    this.strip.classList.toggle("veiled", predict && step < this.stepper.steps.length);
    if (this.data.presenting || this.data.compact) this.fitTree();
    this.tell("place", { ...this.place(), view: this.view });
  }

  /** On a projector the tree gets the height that is left. */
  fitTree() {
    this.element.style.setProperty("--room", `calc(100vh - ${depthInPage(this.stepper.figure)}px - 0.7em)`);
  }

  /** The clipboard API needs HTTPS, which a classroom server seldom has. */
  copyIds() {
    const holder = el("textarea", {}, this.data.result.ids.join(", "));
    document.body.append(holder);
    holder.select();
    this.copy.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
    holder.remove();
    this.copy.focus();
    setTimeout(() => { this.copy.textContent = "Copy ids"; }, 1500);
  }
}

function drawStage({ section, name, purpose, pieces, change }) {
  return el("tr", {},
    el("th", {}, section, " ", el("span.hint", {}, name), el("div.hint", {}, purpose)),
    el("td", {}, pieces.map((runs) => el("bdi.chip", {}, runs.map(([text, changed]) => (changed ? el("mark", {}, text) : text)))),
      el("div.hint", {}, change)));
}

export function mount(parent, send) {
  let page = null;
  return (data) => {
    page ??= new Explore(data, send);
    if (!page.element.isConnected) parent.append(page.element);
    page.update(data);
  };
}
