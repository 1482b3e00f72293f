import { mount } from "../../web/components/figure.js";
import { hosted } from "./hosting.js";

export default hosted(mount);
