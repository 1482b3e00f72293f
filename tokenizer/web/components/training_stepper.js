// Replays the merges that the trainer recorded: the corpus, the pair counts and the growing vocabulary.
import { button, chip, colour, el, fill, number, plural, refill, reveal } from "./dom.js";
import { Transport } from "./transport.js";

export class TrainingStepper {
  /** `onMove()` hears of the visitor's own changes to the step and to predicting. */
  constructor({ onMove = () => {}, onOverrun = () => {} } = {}) {
    this.transport = new Transport({ onShow: (advanced) => { this.guess = null; this.draw(advanced); }, onMove, onOverrun });
    const togglePredicting = () => {
      [this.predicting, this.guess] = [!this.predicting, null];
      this.draw();
      onMove();
    };
    this.predict = button("Predict", togglePredicting, { title: "Hide the counts and let the class pick the next merge" });
    this.sentence = el("p.sentence", { "aria-live": "polite" });
    [this.corpus, this.bars, this.learnt] = [el("div.corpus", { tabindex: -1 }), el("div.bars"), el("div.learnt", { tabindex: -1 })];
    [this.corpusTitle, this.learntTitle, this.remark] = [el("h2"), el("h2"), el("p.hint.clutter")];
    this.scene = el("div", {}, this.sentence, el("div.panels", {},
      el("div", {}, this.corpusTitle, this.corpus),
      el("div", {}, el("h2", {}, "Most frequent pairs"), this.bars),
      el("div", {}, this.learntTitle, this.learnt)));
    this.controls = el("div.row", {}, this.transport.element, this.predict);
    this.element = el("section.stepper", { "aria-label": "Training stepper", tabindex: -1 }, this.controls, this.scene, this.remark);
  }

  load(lesson, { step, predict = false }) {
    [this.lesson, this.predicting] = [lesson, predict];
    this.remark.textContent = lesson.remark;
    this.transport.reset(lesson.frames.length - 1, step ?? 0);
  }

  text(symbol) {
    return this.lesson.symbols[symbol];
  }

  pair([left, right]) {
    return [chip(this.text(left)), " + ", chip(this.text(right))];
  }

  draw(advanced = false) {
    const { step } = this.transport;
    const { frames, words, alphabet } = this.lesson;
    const frame = frames[step];
    // Each frame holds only the words and counts that changed.
    const [segments, counts] = ["words", "counts"].map((key) => Object.assign({}, ...frames.slice(0, step + 1).map((past) => past[key])));
    const winner = step < frames.length - 1 ? frame.leaders[0] : null;
    const asking = this.predicting && winner && !this.guess;
    const made = frames.slice(1, step + 1).map((past) => past.made);

    fill(this.corpusTitle, `Corpus: ${plural(frame.tokens, "token")}`, step > 0 && el("span.hint", {}, ` from ${number(frames[0].tokens)}`));
    refill(this.corpus, words.map((times, at) => el("div.entry", {},
      el("span.times", {}, `${number(times)}×`),
      this.drawWord(segments[at], { winner: asking ? null : winner, asking, counts, made, fresh: advanced ? frame.made : null }))));
    fill(this.bars, asking ? el("p.hint", {}, "Hidden until you choose.") : this.drawBars(frame, winner));
    fill(this.learntTitle, `Vocabulary: ${number(alphabet + step)}`, step > 0 && el("span.hint", {}, ` from ${number(alphabet)}`));
    fill(this.learnt, made.map((symbol, rank) => el("div.entry", {}, el("span.times", {}, rank),
      el("span", {}, this.pair(frames[rank].leaders[0].pair), " → ", chip(this.text(symbol), colour(rank))))),
    !step && el("p.hint", {}, this.lesson.alphabetRemark));
    fill(this.sentence, this.say(frame, winner, asking));

    this.element.dataset.step = step;
    this.predict.setAttribute("aria-pressed", this.predicting);
    reveal(this.corpus, this.corpus.querySelector(".winner"));
    reveal(this.learnt, this.learnt.lastChild);
  }

  drawWord(symbols, { winner, asking, counts, made, fresh }) {
    const winning = new Set();
    symbols.forEach((symbol, at) => {
      if (winner && !winning.has(at) && symbol === winner.pair[0] && symbols[at + 1] === winner.pair[1]) winning.add(at).add(at + 1);
    });
    return el("span.word", {}, symbols.map((symbol, at) => {
      const pair = [symbols[at - 1], symbol];
      const choose = () => {
        this.guess = { pair, count: counts[pair.join()] };
        this.draw();
      };
      const rank = made.indexOf(symbol);
      return [
        asking && at > 0 && el("button.join", { type: "button", onclick: choose, "aria-label": `Merge ${pair.map((part) => this.text(part)).join(" and ")}` }, "?"),
        chip(this.text(symbol), [rank >= 0 && colour(rank), winning.has(at) && "winner", symbol === fresh && "fresh"].filter(Boolean).join(".")),
      ];
    }));
  }

  drawBars({ leaders, tied }, winner) {
    return leaders.map(({ pair, count }, at) => {
      const bar = el(`span.bar.${winner && !at ? "winner" : ""}`);
      bar.style.width = `${(100 * count) / leaders[0].count}%`;
      const tie = tied > 1 && count === leaders[0].count;
      return [el("span", {}, this.pair(pair)), el("span.track", {}, bar), el("span", {}, number(count), tie && el("span.hint", {}, " tie"))];
    });
  }

  say(frame, winner, asking) {
    const strong = (text) => el("strong", {}, text);
    if (!winner) return [strong("Training stops: "), this.lesson.ending];
    if (asking) return [strong("Which pair merges next? "), "Count, then click the ? between its two symbols."];
    const times = plural(winner.count, "time");
    const why = frame.tied > 1
      ? ` It occurs ${times}. ${frame.tied} pairs tie, and a tie goes to ${this.lesson.tieRule}.`
      : ` It occurs ${times}, more than any other pair.`;
    const answer = [this.pair(winner.pair), " → ", chip(this.text(this.lesson.frames[this.transport.step + 1].made)), ".", why];
    if (!this.guess) return [strong("Next, "), answer];
    if (this.guess.pair.join() === winner.pair.join()) return [strong("✓ Right: "), answer];
    const verdict = this.guess.count === winner.count ? "≈ Nearly: " : "✗ Not this one: ";
    return [strong(verdict), this.pair(this.guess.pair), ` occurs ${plural(this.guess.count, "time")}. The merge is `, answer];
  }
}
