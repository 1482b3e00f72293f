// Save part of the page as an SVG picture for slides: plain shapes and text, which any program can open.

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 8;

function add(parent, name, attributes) {
  const node = parent.appendChild(document.createElementNS(SVG, name));
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

/** Slide programs read #rrggbb with a separate opacity more reliably than rgba(). */
function paint(property, css) {
  const parts = css.match(/[\d.]+/g)?.map(Number) ?? [0, 0, 0, 0];
  const scale = css.startsWith("color(") ? 255 : 1;
  const hex = parts.slice(0, 3).map((part) => Math.round(part * scale).toString(16).padStart(2, "0")).join("");
  return { [property]: `#${hex}`, [`${property}-opacity`]: parts[3] ?? 1 };
}

const font = (style) => ({ "font-family": style.fontFamily, "font-size": style.fontSize, "font-weight": style.fontWeight });

function traceSvg(source, out, box) {
  const copy = out.appendChild(source.cloneNode(true));
  const originals = source.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((node, at) => {
    const style = getComputedStyle(originals[at]);
    const look = { ...paint("fill", style.fill), ...paint("stroke", style.stroke), "stroke-width": style.strokeWidth, "stroke-dasharray": style.strokeDasharray };
    for (const [key, value] of Object.entries({ ...look, ...font(style), "text-anchor": style.textAnchor })) node.setAttribute(key, value);
  });
  copy.removeAttribute("style");
  for (const key of ["x", "y", "width", "height"]) copy.setAttribute(key, box[key]);
}

function traceText(node, out, boxes) {
  const style = getComputedStyle(node.parentElement);
  const range = document.createRange();
  // A token is one unit. A sentence goes word by word, since it may wrap.
  for (const word of node.data.matchAll(node.parentElement.closest(".chip") ? /.+/g : /\S+/g)) {
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    const box = range.getBoundingClientRect();
    const place = { x: box.x + box.width / 2, y: box.y + box.height / 2 + parseFloat(style.fontSize) * 0.35, "text-anchor": "middle" };
    // Wherever the picture is opened the font may be another, so each word is held to its width.
    const width = { textLength: box.width, lengthAdjust: "spacingAndGlyphs" };
    add(out, "text", { ...place, ...width, ...font(style), ...paint("fill", style.color) }).textContent = word[0];
    boxes.push(box);
  }
}

function trace(node, out, boxes) {
  if (node.nodeType === Node.TEXT_NODE) return traceText(node, out, boxes);
  const box = node.getBoundingClientRect();
  if (!node.checkVisibility({ visibilityProperty: true })) return;
  if (node instanceof SVGElement) {
    boxes.push(box);
    return traceSvg(node, out, box);
  }
  const style = getComputedStyle(node);
  const look = { ...paint("fill", style.backgroundColor), ...paint("stroke", style.borderTopColor) };
  const border = parseFloat(style.borderTopWidth);
  if (box.width && (look["fill-opacity"] || border)) {
    const dashes = style.borderTopStyle === "solid" ? "none" : "4 3";
    const { x, y, width } = box;
    const height = border && !parseFloat(style.borderBottomWidth) ? 0.1 : box.height; // only a line above
    add(out, "rect", { x, y, width, height, rx: parseFloat(style.borderRadius), ...look, "stroke-width": border, "stroke-dasharray": dashes });
    boxes.push(box);
  }
  for (const child of node.childNodes) trace(child, out, boxes);
}

export function saveSvg(source, name) {
  if (!source) return;
  source.getAnimations({ subtree: true }).forEach((animation) => animation.finish());
  const svg = document.createElementNS(SVG, "svg");
  const background = add(svg, "rect", { fill: getComputedStyle(source).getPropertyValue("--paper") });
  const boxes = [];
  source.classList.add("unfolded");
  trace(source, svg, boxes);
  source.classList.remove("unfolded");
  if (!boxes.length) return;
  const [x, y] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])) - MARGIN);
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])) + MARGIN);
  const frame = { x, y, width: right - x, height: bottom - y };
  for (const [key, value] of Object.entries(frame)) background.setAttribute(key, value);
  svg.setAttribute("viewBox", Object.values(frame).join(" "));
  svg.setAttribute("width", frame.width);
  svg.setAttribute("height", frame.height);

  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
  link.download = `${name}.svg`;
  link.click();
  URL.revokeObjectURL(link.href);
}
