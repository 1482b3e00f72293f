// The Train page's stepper, with its toolbar.
import { el, lastPlace, rememberInAddress } from "./dom.js";
import { drawToolbar } from "./toolbar.js";
import { TrainingStepper } from "./training_stepper.js";

class Train {
  constructor() {
    this.stepper = new TrainingStepper(() => this.onStep());
    this.toolbar = drawToolbar({ "this step": () => this.stepper.scene }, (action) => {
      this.trigger("action", { action, ...this.place() });
      if (action === "present") this.stepper.element.focus({ preventScroll: true });
    });
    this.stepper.controls.append(el("span.push", {}, this.toolbar));
    this.element = el("div.app", {}, this.stepper.element);
  }

  place() {
    return { step: this.stepper.transport.step, predict: this.stepper.predicting };
  }

  onStep() {
    const { step, predict } = this.place();
    lastPlace(this.data.signature, this.place());
    const modes = { predict: predict ? 1 : null, present: this.data.presenting ? 1 : null };
    if (this.data.address) rememberInAddress({ ...this.data.address, step: step || null, ...modes }, this);
  }

  update(data) {
    const previous = this.data;
    this.data = data;
    this.element.classList.toggle("presenting", data.presenting);
    this.toolbar.showPresenting(data.presenting);
    if (data.signature !== previous?.signature) this.stepper.load(data.lesson, previous ? {} : lastPlace(data.signature) ?? data.opening);
    else this.onStep();
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const page = (parentElement.page ??= new Train());
  if (!page.element.isConnected) parentElement.append(page.element);
  page.trigger = setTriggerValue;
  page.update(data);
}
