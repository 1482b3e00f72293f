// Draws nothing: it only keeps the address bar current, also after Back has brought an older address.
import { rememberInAddress } from "./hosting.js";

export default function ({ parentElement, data }) {
  const remember = () => rememberInAddress(data, parentElement);
  remember();
  parentElement.listening?.abort();
  parentElement.listening = new AbortController();
  addEventListener("popstate", () => parentElement.isConnected && remember(), { signal: parentElement.listening.signal });
}
