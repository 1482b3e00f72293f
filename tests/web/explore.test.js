import assert from "node:assert/strict";
import { test } from "node:test";
import { all, click, DATA, press, show, text, texts, type } from "./page.js";
import { mount } from "../../tokenizer/web/components/explore.js";

const data = (name, changes) => ({ tokenizer: "t", visit: "v", signature: name, mergeCount: 1000, examples: [], opening: {}, ...DATA[name], ...changes });

test("stepping to the end gives the final tokens, and no step changes the letters", () => {
  show(mount, data("sentence"));
  for (const step of DATA.sentence.result.walkthrough.steps.keys()) {
    assert.equal(texts(".symbols .chip").join(""), "The␣teacher␣reads␣carefully.");
    assert.equal(texts(".symbols .chip").length, 28 - step);
    press("ArrowRight");
  }
  assert.deepEqual(texts(".symbols .chip"), texts("[data-token-id]"));
  assert.match(text(".sentence"), /Merging stops/);
});

test("the step stays between its ends, and keys typed in the text box do not step", () => {
  const { sent } = show(mount, data("the"));
  for (const key of ["ArrowLeft", "End", "ArrowRight", "Home"]) press(key);
  press("ArrowRight", all("textarea")[0]);
  assert.deepEqual(sent("place").map(({ step }) => step), [0, 0, 3, 3, 0]);
});

test("a clicker past either end is left to the host", () => {
  const { sent } = show(mount, data("the", { presenting: true, opening: { step: 2 } }));
  for (const key of ["PageDown", "PageDown", "Home", "PageUp"]) press(key);
  assert.deepEqual(sent("overrun"), [1, -1]);
});

test("a prediction is judged by rank, and hides the answer until then", () => {
  show(mount, data("the", { opening: { predict: true } }));
  assert.deepEqual(all(".winner"), []);
  click("Merge t and h");
  assert.match(text(".sentence"), /Not this one: t \+ h/);
  press("Home");
  click("Merge ␣ and t");
  assert.match(text(".sentence"), /Right/);
});

test("the answer to an earlier keystroke never overwrites what was typed since", () => {
  const { update, sent } = show(mount, data("sentence"));
  type(all("textarea")[0], " the cat");
  update(data("the"));
  assert.equal(all("textarea")[0].value, " the cat");
  assert.equal(sent("view").at(-1).text, " the cat");
});

test("hex becomes bits", () => {
  const { sent } = show(mount, data("hex"));
  click("bits");
  assert.equal(sent("view").at(-1).text, "01110100 01101000 01100101");
});

test("a split character is captioned, right-to-left tokens keep their order, and markup stays text", () => {
  show(mount, data("owl"));
  assert.equal(texts(".split > .caption")[0], "🦉");
  assert.deepEqual(texts(".strip [dir=rtl] .split > .caption"), [..."שלום"]);
  assert.deepEqual(all("b"), []);
});
