// The training stepper with its toolbar. Its data is TrainData in views/lesson.py.
// It sends "place" at every step, "overrun" when a clicker goes past either end, and "action" for Share and Present.
import { el } from "./dom.js";
import { drawToolbar } from "./toolbar.js";
import { TrainingStepper } from "./training_stepper.js";

export function mount(parent, send) {
  const place = () => ({ step: stepper.transport.step, predict: stepper.predicting });
  const stepper = new TrainingStepper(() => send("place", place()), (direction) => send("overrun", direction));
  const toolbar = drawToolbar({ "this step": () => stepper.scene }, (action) => {
    send("action", { action, ...place() });
    if (action === "present") stepper.element.focus({ preventScroll: true });
  });
  stepper.controls.append(el("span.push", {}, toolbar));
  const element = el("div.app", {}, stepper.element);
  let shown = null;

  return ({ signature, lesson, opening, presenting }) => {
    if (!element.isConnected) parent.append(element);
    element.classList.toggle("presenting", presenting);
    toolbar.showPresenting(presenting);
    if (signature === shown) return send("place", place());
    stepper.load(lesson, shown === null ? opening : {});
    shown = signature;
  };
}
