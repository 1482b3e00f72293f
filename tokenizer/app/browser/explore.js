import { mount } from "../../web/components/explore.js";
import { hostedStepper } from "./hosting.js";

const show = hostedStepper(mount);

// The result comes as text, because Streamlit would search and sort it as an object.
export default ({ data, ...streamlit }) => show({ ...streamlit, data: { ...data, result: JSON.parse(data.result) } });
