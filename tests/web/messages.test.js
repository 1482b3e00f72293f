import assert from "node:assert/strict";
import { test } from "node:test";
import { all, click, DATA, exploring, show, text, texts, type } from "./page.js";
import { mount } from "../../tokenizer/web/components/explore.js";

const chatting = (view = {}, changes = {}) => exploring("chat", view, { hasTemplate: true, ...changes });
const labelled = (name) => all(`[aria-label='${name}']`)[0];
const lastMessages = (sent) => JSON.parse(sent("view").at(-1).messages);

test("only a tokenizer with a template offers a conversation, and switching keeps the text", () => {
  show(mount, exploring("sentence"));
  assert.ok(labelled("What to encode").hidden);
  const { sent } = show(mount, exploring("sentence", {}, { hasTemplate: true }));
  click("Conversation");
  click("Text");
  assert.deepEqual(sent("view").map(({ chat, text: typed }) => [chat, typed]), [["list", DATA.sentence.view.text], ["", DATA.sentence.view.text]]);
});

test("what a token is in the conversation is said in words, and a start token that may be added has no id", () => {
  show(mount, chatting());
  assert.deepEqual(texts(".strip .caption .bad"), ["⚠ if added again", "⚠ typed"]);
  assert.deepEqual(all("[data-token-id]").map((node) => +node.dataset.tokenId), DATA.chat.result.ids);
  assert.deepEqual(texts(".strip .trained"), ["␣the", "<|end|>"]);
  assert.match(all(".strip .trained")[1].title, /written by the template · trained on · ends the turn · stops generation/);
  assert.match(text(".legend"), /our reading/);
});

test("editing a message keeps the tools, the other keys and content that is not text", () => {
  const whole = { messages: [{ role: "developer", content: [{ type: "text" }] }, { role: "assistant", tool_calls: [1] }], tools: [{ name: "f" }] };
  const { sent } = show(mount, chatting({ messages: JSON.stringify(whole) }));
  assert.deepEqual([labelled("Role of message 1").value, labelled("Message 1").readOnly], ["developer", true]);
  type(labelled("Message 2"), "hi");
  whole.messages[1].content = "hi";
  assert.deepEqual(lastMessages(sent), whole);
});

test("messages are added in turn and removed, but never the last", () => {
  const { sent } = show(mount, chatting());
  click("Add a message");
  assert.deepEqual(lastMessages(sent).map(({ role }) => role), ["user", "assistant", "user"]);
  assert.equal(document.activeElement, labelled("Message 3"));
  for (let times = 0; times < 3; times++) click("Remove message 1");
  assert.deepEqual(lastMessages(sent), [{ role: "user", content: "" }]);
});

test("broken JSON stays as it was typed, through an error and a tokenizer without a template", () => {
  const { update } = show(mount, chatting());
  click("Edit as JSON");
  type(labelled("Conversation as JSON"), '[{"role');
  update(chatting({}, { signature: "error", result: { error: "Cut off." } }));
  update(exploring("sentence", {}, { tokenizer: "another" }));
  assert.ok(all(".messages")[0].hidden);
  update(chatting());
  assert.deepEqual([all(".messages")[0].hidden, labelled("Conversation as JSON").value], [false, '[{"role']);
});

test("Back replaces the messages", () => {
  const { update } = show(mount, chatting());
  type(labelled("Message 2"), "later");
  update(chatting({}, { arrival: { id: "back", resumes: false } }));
  assert.equal(labelled("Message 2").value, "the");
});
