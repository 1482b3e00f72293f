import { mount } from "../../web/components/train.js";
import { hostedStepper } from "./hosting.js";

export default hostedStepper(mount);
