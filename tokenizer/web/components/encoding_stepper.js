// Replays the steps that the engine recorded for a text. It decides nothing itself.
import { button, chip, choices, colour, el, fill, inReadingOrder, number, refill, reveal } from "./dom.js";
import { LEGENDS, sayEnd, sayNext, sayVerdict } from "./sentences.js";
import { Transport } from "./transport.js";
import { drawTree } from "./tree.js";

const LARGEST_TREE = 80;

export class EncodingStepper {
  constructor(onChange = () => {}, onOverrun = () => {}) {
    this.onChange = onChange;
    this.word = null; // the index of the one word on show, or null for the whole text
    this.predicting = false;
    this.transport = new Transport((step, advanced) => { this.guess = null; this.draw(advanced); }, onOverrun);
    this.scope = choices("Steps cover", [["all", "whole text"], ["one", "one word"]],
      (scope) => this.narrow(scope === "one" ? this.wordInPlay() : null));
    this.predict = button("Predict", () => this.setPredicting(!this.predicting),
      { "aria-pressed": "false", title: "Hide the next merge and let the class pick it" });
    this.symbols = el("div.symbols", { tabindex: -1 });
    this.sentence = el("p.sentence", { "aria-live": "polite" });
    this.legend = el("p.hint.clutter");
    this.figure = el("div.figure");
    this.scene = el("div.scene", {}, this.symbols, this.sentence);
    this.element = el("section.stepper", { "aria-label": "Merge stepper", tabindex: -1 },
      el("div.row", {}, this.transport.element, this.scope, this.predict), this.scene, this.legend, this.figure);
  }

  load(walk, { word = null, step = 0, predict = this.predicting } = {}) {
    this.walk = walk;
    this.predicting = predict && walk.model === "BPE";
    this.predict.hidden = walk.model !== "BPE";
    const [first, last] = walk.tokens;
    const part = walk.complete ? "" : ` Showing tokens ${number(first + 1)} to ${number(last)}; click any token to step from there.`;
    this.legend.textContent = LEGENDS[walk.model] + part;
    this.narrow(walk.words.some(({ index }) => index === word) ? word : null, step);
  }

  narrow(word, step = 0) {
    this.word = word;
    this.words = this.walk.words.filter(({ index }) => word === null || index === word);
    this.steps = this.walk.steps.filter((entry) => word === null || entry.word === word);
    this.scope.select(word === null ? "all" : "one");
    this.transport.reset(this.steps.length, step);
  }

  setPredicting(predicting) {
    [this.predicting, this.guess] = [predicting, null];
    this.draw();
  }

  /** The word that was last merged, or is about to be. */
  wordInPlay() {
    const step = this.steps[Math.max(0, this.transport.step - 1)];
    return this.word ?? step?.word ?? this.words[0]?.index ?? null;
  }

  /** Each word's nodes after this many steps. */
  stateAfter(count) {
    const { nodes } = this.walk;
    const state = new Map(this.words.map(({ index, symbols }) => [index, symbols]));
    for (const { word, made } of this.steps.slice(0, count)) {
      const [start, end] = [nodes[made[0]].start, nodes[made.at(-1)].end];
      const before = state.get(word);
      const kept = (low, high) => before.filter((id) => nodes[id].start >= low && nodes[id].end <= high);
      state.set(word, [...kept(0, start), ...made, ...kept(end, Infinity)]);
    }
    return state;
  }

  draw(advanced = false) {
    const { step } = this.transport;
    const state = this.stateAfter(step);
    const next = this.steps[step];
    const asking = this.predicting && next?.kind === "merge" && !this.guess;
    const fresh = advanced ? this.steps[step - 1].made : [];
    const candidates = [];
    refill(this.symbols, inReadingOrder(this.words.map((word) => ({
      node: this.drawWord(word, state.get(word.index), { next: asking ? null : next, asking, fresh, candidates }),
      direction: word.direction,
    }))));

    if (asking) fill(this.sentence, el("strong", {}, "Which pair merges next? "), "Click between its two symbols.");
    else if (this.guess) fill(this.sentence, sayVerdict(this.walk, next, this.guess));
    else if (next) fill(this.sentence, sayNext(this.walk, next, candidates));
    else fill(this.sentence, sayEnd(this.walk, [...state.values()].flat().length, this.words.length));

    fill(this.figure, this.walk.model === "BPE" ? this.drawWordTree(step) : next?.rivals.length > 0 && drawRivals(next.rivals));
    this.element.dataset.step = step;
    this.predict.setAttribute("aria-pressed", this.predicting);
    reveal(this.symbols, this.symbols.querySelector(".winner"));
    this.onChange();
  }

  drawWord(word, ids, { next, asking, fresh, candidates }) {
    const { nodes, ranks } = this.walk;
    const [low, high] = next?.word === word.index ? [nodes[next.made[0]].start, nodes[next.made.at(-1)].end] : [0, 0];
    const wins = (id) => nodes[id].start >= low && nodes[id].end <= high;
    const done = this.transport.step === this.steps.length;
    const children = ids.flatMap((id, at) => {
      const tinted = nodes[id].token !== undefined && (done || !this.predicting);
      const symbol = chip(nodes[id].text, [tinted && colour(nodes[id].token), wins(id) && "winner", fresh.includes(id) && "fresh"].filter(Boolean).join("."));
      if (at === 0 || this.walk.model !== "BPE") return [symbol];
      const guess = { left: ids[at - 1], right: id, rank: ranks[`${ids[at - 1]},${id}`] };
      const text = guess.rank === undefined ? "·" : number(guess.rank);
      if (guess.rank !== undefined) candidates.push(guess.rank);
      if (!asking) return [el(`span.rank.${wins(id) && wins(guess.left) ? "winner" : ""}`, {}, text), symbol];
      const choose = () => { this.guess = guess; this.draw(); };
      const label = `Merge ${nodes[guess.left].text} and ${nodes[id].text}`;
      return [el("button.rank", { type: "button", onclick: choose, "aria-label": label }, text), symbol];
    });
    return el("span.word", { dir: word.direction ?? "ltr" }, children);
  }

  drawWordTree(step) {
    const word = this.words.find(({ index }) => index === this.wordInPlay());
    if (!word || (this.predicting && this.word === null)) return null;
    if (word.symbols.length > LARGEST_TREE) return el("p.hint", {}, "This word is too long to draw as a tree.");
    const { nodes } = this.walk;
    const merges = this.steps.filter((entry) => entry.word === word.index && entry.kind === "merge").map(({ made }) => made[0]);
    const used = new Set(merges.flatMap((id) => nodes[id].parts));
    const roots = [...word.symbols, ...merges].filter((id) => !used.has(id)).sort((a, b) => nodes[a].start - nodes[b].start);
    const built = new Set([...word.symbols, ...this.steps.slice(0, step).flatMap(({ made }) => made)]);
    const tree = drawTree(nodes, roots, {
      isBuilt: (id) => built.has(id),
      fresh: this.steps[step - 1]?.made[0],
      hinting: !this.predicting,
      rtl: word.direction === "rtl",
    });
    const caption = this.word === null ? `Merge tree of the word ${step ? "last merged" : "merged first"}` : "Merge tree of this word";
    return [tree, el("p.hint", {}, caption, ", with each merge’s rank")];
  }
}

function drawRivals(rivals) {
  return el("table.rivals", {}, rivals.map(({ tokens, shortened, score }, at) =>
    el("tr", {},
      el("td", {}, shortened && "… ", tokens.map((text) => chip(text, at ? "" : "winner"))),
      el("td", {}, score.toFixed(2)),
      el("td", {}, !at && el("strong", {}, "best")))));
}
