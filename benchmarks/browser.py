"""How quickly the Explore page answers in Chromium, with GPT-2: `python -m benchmarks.browser`."""

import shutil
import statistics

from playwright.sync_api import sync_playwright

from benchmarks.corpus import mixed_text
from benchmarks.report import print_table
from tests.browser.driving import serving, text_box

# Times from an event to the frame after the watched element has changed.
_STOPWATCH = """(node, event) => {
  window.lap = new Promise(done => document.addEventListener(event, ({timeStamp}) => {
    new MutationObserver((_, observer) => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
    }).observe(node, {childList: true});
  }, {once: true, capture: true}));
}"""
_PASTE = "(box, text) => { box.value = text; box.dispatchEvent(new InputEvent('input', {composed: true})); }"


def main() -> None:
    with serving() as (server, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{server}/?tokenizer=hub:openai-community/gpt2&text=A")
        page.locator("[data-token-id]").wait_for(timeout=120_000)
        page.wait_for_timeout(6_000)  # the file's diagnosis runs once, in the background

        def timed(watched: str, event: str, keys: list[str]) -> list[float]:
            laps = []
            for key in keys:
                page.locator(watched).evaluate(_STOPWATCH, event)
                page.keyboard.press(key) if event == "keydown" else text_box(page).evaluate(_PASTE, key)
                laps.append(page.evaluate("window.lap"))
                page.wait_for_timeout(150)
            return laps

        text_box(page).click()
        typing = timed(".strip", "keydown", list(" teacher reads the tokens carefully to a full class."))
        page.keyboard.press("Escape")
        stepping = timed(".symbols", "keydown", ["ArrowRight"] * 30)
        corpus = mixed_text(300_000)
        pasting = timed(".strip", "input", [corpus[at : at + 100_000] for at in range(0, 200_001, 100_000)])

    times = {"Key to painted tokens": typing, "One step": stepping, "100,000 characters pasted": pasting}
    rows = [[what, f"{statistics.median(laps):,.0f} ms", f"{max(laps):,.0f} ms"] for what, laps in times.items()]
    print_table([["In Chromium, GPT-2", "Median", "Longest"], *rows])


if __name__ == "__main__":
    main()
