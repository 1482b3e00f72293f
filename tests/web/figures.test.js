import assert from "node:assert/strict";
import { test } from "node:test";
import { all, click, press, show, text, texts } from "./page.js";
import * as figure from "../../tokenizer/web/components/figure.js";
import * as table from "../../tokenizer/web/components/table.js";

test("a tree has each merge above its parts, in reading order", () => {
  const nodes = [{ text: "a" }, { text: "b" }, { text: "ab", parts: [0, 1], rank: 1234 }, { text: "c" }, { text: "abc", parts: [2, 3], rank: 7 }];
  show(figure.mount, { nodes });
  const at = Object.fromEntries(all(".name").map((node) => [node.textContent, [+node.getAttribute("x"), +node.getAttribute("y")]]));
  assert.ok(at.a[0] < at.ab[0] && at.ab[0] < at.b[0] && at.b[0] < at.c[0]);
  assert.ok(at.abc[1] < at.ab[1] && at.ab[1] < at.a[1] && at.a[1] === at.c[1]);
  assert.deepEqual(texts(".order"), ["1,234", "7"]);
});

test("a column that differs gives its reason", () => {
  const column = (reason) => ({ a: [], b: [], same: !reason, reason });
  show(figure.mount, { columns: [column(""), column("first"), column("second")] });
  assert.equal(text(".sentence"), "first");
  all(".differs")[1].click();
  assert.equal(text(".sentence"), "second");
});

test("in a table the arrows only move, Enter chooses, and a heading sorts", () => {
  const { sent } = show(table.mount, { columns: [{ name: "Id", numeric: true }], rows: [[1000], [1001]], ids: [1000, 1001], sortable: true });
  assert.deepEqual(texts("td"), ["1000", "1001"]);
  press("ArrowDown", all("tbody tr")[0]);
  assert.deepEqual(sent("choice"), []);
  press("Enter", document.activeElement);
  click("Id");
  assert.deepEqual([sent("choice"), sent("sort")], [[1001], ["Id"]]);
});
