// A stepper in a file of its own, with its data beside it.
import { el } from "./components/dom.js";
import { EncodingStepper } from "./components/encoding_stepper.js";
import { drawStrip } from "./components/strip.js";
import { TrainingStepper } from "./components/training_stepper.js";

const saved = JSON.parse(document.getElementById("data").textContent);
const stepper = saved.lesson ? new TrainingStepper() : new EncodingStepper();
const tokens = saved.strip && drawStrip(saved.strip, "text", (node, token) => {
  node.onclick = () => stepper.load(saved.walkthrough, { word: token.word });
});
document.body.append(el("div.app.presenting", {}, el("h3", {}, saved.title), tokens && el("div.strip", {}, tokens), stepper.element));
stepper.load(saved.lesson ?? saved.walkthrough, saved.opening);
