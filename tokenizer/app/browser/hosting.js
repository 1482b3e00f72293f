// What it takes to show a component from tokenizer/web in Streamlit.

const LONGEST_IN_ADDRESS = 1000;

/**
 * The function that Streamlit calls, again on every change of data or theme.
 * `onEvent(name, detail, streamlit)` gets the component's events, with the arguments of the latest call.
 */
export function hosted(mount, onEvent = (name, detail, { setTriggerValue }) => setTriggerValue(name, detail)) {
  return (streamlit) => {
    const parent = streamlit.parentElement;
    parent.streamlit = streamlit;
    parent.update ??= mount(parent, (name, detail) => onEvent(name, detail, parent.streamlit));
    parent.update(streamlit.data);
  };
}

/** The same for a stepper, which also keeps its place. `addressOf(data, detail)` is null if it is not in the address. */
export function hostedStepper(mount, addressOf) {
  const show = hosted(mount, (name, detail, { parentElement, data, setStateValue, setTriggerValue }) => {
    if (name === "view") setStateValue(name, detail);
    if (name === "action") setTriggerValue(name, detail);
    if (name === "overrun") [...document.querySelectorAll(data.pageTurners)].at(detail > 0 ? -1 : 0)?.click();
    if (name !== "place") return;
    const { step, word = null, predict } = detail;
    lastPlace(data.signature, { step, word, predict });
    const address = addressOf(data, detail);
    const modes = { predict: predict ? 1 : null, present: data.presenting ? 1 : null };
    if (address) rememberInAddress({ ...address, step: step || null, ...modes }, parentElement);
  });
  return ({ data, ...streamlit }) => show({ ...streamlit, data: { ...data, opening: lastPlace(data.signature) ?? data.opening } });
}

/** Keep the address bar on the current view, so that a reload or a copied address gives it back. */
export function rememberInAddress(values, owner) {
  clearTimeout(owner.addressTimer);
  const page = location.pathname;
  owner.addressTimer = setTimeout(() => {
    if (location.pathname !== page) return;
    const url = new URL(location.href);
    for (const [key, value] of Object.entries(values)) {
      if (value === null || String(value).length > LONGEST_IN_ADDRESS) url.searchParams.delete(key);
      else url.searchParams.set(key, value);
    }
    history.replaceState(history.state, "", url);
  }, 400);
}

/** Where each stepper was, so that it is still there after a visit to another page. */
function lastPlace(signature, place) {
  const places = (window.tokenizerExplorerPlaces ??= new Map());
  if (place) places.set(signature, place);
  return places.get(signature);
}
