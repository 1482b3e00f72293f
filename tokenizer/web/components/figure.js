// Still pictures: token strips, aligned comparisons and merge trees. Its data is Figure in views/figures.py.
import { button, el, fill } from "./dom.js";
import { saveSvg } from "./save_svg.js";
import { drawStrip } from "./strip.js";
import { drawTree } from "./tree.js";

function drawRows(rows) {
  return el("table.strips", {}, rows.map(({ label, tokens, remark }) =>
    el("tr", {}, label && el("th", {}, label), el("td", {}, el("div.strip", { tabindex: tokens.length > 100 && 0 }, drawStrip(tokens)), remark && el("div.hint", {}, remark)))));
}

function drawColumns(columns, onSelect) {
  return el("div.columns", {}, columns.map(({ a, b, same, reason }) => {
    const cells = [a, b].map((tokens) => el("span.cell", {}, tokens.length ? drawStrip(tokens, "id") : "—"));
    if (same) return el("span.column", {}, cells);
    const explain = () => onSelect(reason);
    return el("button.column.differs", { type: "button", onclick: explain, onmouseenter: explain, onfocus: explain }, cells);
  }));
}

export function mount(parent) {
  const root = parent.appendChild(el("div.app.still"));
  return (data) => draw(root, data);
}

function draw(root, data) {
  if (data.rows) fill(root, drawRows(data.rows));
  if (data.columns) {
    const sentence = el("p.sentence", { "aria-live": "polite" }, data.columns.find(({ same }) => !same)?.reason);
    fill(root, drawColumns(data.columns, (reason) => fill(sentence, reason)), sentence);
  }
  if (data.nodes) {
    const figure = el("div.figure", { tabindex: 0, role: "group", "aria-label": "Merge tree" }, drawTree(data.nodes, [data.nodes.length - 1]));
    fill(root, figure, button("Save SVG", () => saveSvg(figure, data.fileName)));
  }
}
