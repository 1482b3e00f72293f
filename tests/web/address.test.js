import assert from "node:assert/strict";
import { test } from "node:test";
import { gestureBetween } from "../../tokenizer/app/browser/address.js";

test("typing and stepping are gestures, and any other change stands alone in the history", () => {
  assert.equal(gestureBetween("?text=a&step=3", "text=ab"), "text");
  assert.equal(gestureBetween("?text=a", "text_file=0123"), "text");
  assert.equal(gestureBetween("?step=1", "step=2"), "step");
  assert.equal(gestureBetween("?text=a", "text=61&input=hex"), null);
  assert.equal(gestureBetween("?step=1", "tokenizer=sample:dna"), null);
});
