import { mount } from "../../web/components/table.js";
import { hosted } from "./hosting.js";

export default hosted(mount);
