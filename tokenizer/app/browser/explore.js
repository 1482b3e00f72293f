import { mount } from "../../web/components/explore.js";
import { hostedStepper } from "./hosting.js";

const show = hostedStepper(mount, ({ compact }, { word, view: { text, input, merges, focus } }) =>
  (compact ? null : { text, input: input === "text" ? null : input, merges, focus: focus || null, word }));

// The result comes as text, because Streamlit would search and sort it as an object.
export default ({ data, ...streamlit }) => show({ ...streamlit, data: { ...data, result: JSON.parse(data.result) } });
