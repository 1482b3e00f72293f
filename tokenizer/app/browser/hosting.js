// What it takes to show a component from tokenizer/web in Streamlit.

const STEPPING_PAUSE = 250;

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

function noteInAddress(step) {
  const address = new URL(location);
  address.searchParams.set("step", step ?? 0);
  history.replaceState(history.state, "", address);
}

/** The same for a stepper. A step is drawn at once, and the server hears of it at the next pause, for the address. */
export function hostedStepper(mount) {
  return hosted(mount, (name, detail, { parentElement: parent, data, setTriggerValue }) => {
    if (name === "overrun") return [...document.querySelectorAll(data.pageTurners)].at(detail > 0 ? -1 : 0)?.click();
    if (name === "action") {
      parent.tell?.();
      return setTriggerValue(name, detail);
    }
    parent.telling?.abort();
    const { signal } = (parent.telling = new AbortController());
    parent.tell = () => {
      if (signal.aborted) return;
      parent.telling.abort();
      if (parent.isConnected) parent.streamlit.setStateValue("view", detail);
    };
    if (name === "view") return parent.tell();
    setTimeout(parent.tell, STEPPING_PAUSE);
    const beforeLeaving = (event) => {
      if (event.target.closest("a[href]")) noteInAddress(detail.step); // the server's answer would come too late
      if (!event.composedPath().includes(parent)) parent.tell();
    };
    document.addEventListener("pointerdown", beforeLeaving, { capture: true, signal });
  });
}
