import assert from "node:assert/strict";
import { test } from "node:test";
import { all, click, exploring, show, text, texts, type } from "./page.js";
import { mount } from "../../tokenizer/web/components/explore.js";
import { looksLikeIds } from "../../tokenizer/web/components/id_controls.js";

test("a printed tensor in the text box can be read as ids, as it stands", () => {
  const { sent } = show(mount, exploring("sentence"));
  type(all("textarea")[0], "tensor([[1, 2]])");
  click("Read as ids");
  assert.deepEqual([sent("view").at(-1).text, sent("view").at(-1).input], ["tensor([[1, 2]])", "ids"]);
});

test("numbers in a text are not taken for ids", () => {
  assert.deepEqual(["2024", "1 2 3 4 5", "[1] Smith", "[1, 2, 3, 4] is a list"].filter(looksLikeIds), []);
});

test("marked and masked ids say so in words, and only the strip has final tokens", () => {
  show(mount, exploring("ids"));
  assert.deepEqual(texts(".strip .caption .bad"), Array(3).fill("⚠"));
  assert.ok(texts(".strip .caption").includes("masked"));
  assert.equal(all("[data-token-id]").length, 5);
  assert.match(text(".against .sentence"), /At position 0, A has/);
});

test("a second list that was removed can be had back", () => {
  const { sent } = show(mount, exploring("ids"));
  click("Remove");
  click("Compare with a second list");
  assert.deepEqual(sent("view").map(({ against }) => against), [null, "[260, 46, -100]"]);
});

test("a batch says which of its rows are marked", () => {
  show(mount, exploring("batch"));
  assert.deepEqual(texts("[aria-label='Row of the batch'] option"), ["Row 0: 2 ids", "Row 1: 3 ids, ⚠ marked"]);
});
