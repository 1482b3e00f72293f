// Draws nothing: it does what Streamlit's own popovers, dialogs and sidebar leave undone for a keyboard or a phone.
const PHONE = "(max-width: 767px)";
const FIRST_CONTROL = "textarea, input:not([type=file]), button:not([tabindex='-1'])";

/** Streamlit cannot give the focus back to a button inside one of our components. */
function followFocus() {
  let opener = null;
  let [popover, dialog] = [null, null];
  document.addEventListener("click", (event) => { if (!dialog) opener = event.composedPath().find((node) => node.tagName === "BUTTON"); }, true);
  const follow = () => {
    const body = document.querySelector("[data-testid=stPopoverBody]");
    const control = body?.querySelector(FIRST_CONTROL);
    if (control && body !== popover) Object.assign(body, { tabIndex: -1 }).focus({ preventScroll: true });
    popover = control ? body : null;
    const open = document.querySelector("[data-testid=stDialog]");
    if (dialog && !open) opener?.focus();
    dialog = open;
  };
  new MutationObserver(follow).observe(document.body, { childList: true, subtree: true });
  follow();
}

function closeSidebarAfterChoosingAPage() {
  document.addEventListener("click", ({ target }) => {
    if (!matchMedia(PHONE).matches || !target.closest("[data-testid=stSidebar] a")) return;
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  });
}

export default function () {
  if (window.tokenizerExplorerShell) return;
  window.tokenizerExplorerShell = true;
  followFocus();
  closeSidebarAfterChoosingAPage();
}
