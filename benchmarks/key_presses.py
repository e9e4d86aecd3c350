"""Time key presses on an explorer in Chromium."""

from collections.abc import Iterator

from playwright.sync_api import Locator

PRESSES = 6
# From the key going down to the frame in which the new picture is drawn.
_LISTEN = """explorer => {
  window.delay = new Promise(done => {
    let pressed;
    document.addEventListener("keydown", e => pressed = e.timeStamp, {once: true, capture: true});
    const drawn = () => requestAnimationFrame(() => done(performance.now() - pressed));
    const picture = explorer.querySelector("canvas");
    const changes = new MutationObserver(() => (changes.disconnect(), drawn()));
    changes.observe(picture, {attributeFilter: ["data-frame"]});
    setTimeout(() => done(null), 3000);
  });
}"""


def delays(explorer: Locator) -> Iterator[float]:
    """In ms, back and forth on its first slider, in a field, or between two choices."""
    explorer.scroll_into_view_if_needed()
    sliders, fields = explorer.get_by_role("slider"), explorer.get_by_role("textbox")
    if sliders.count():
        is_at_end = float(sliders.first.get_attribute("aria-valuenow") or 0) > 0
        moves = [(sliders.first, key) for key in ("Home", "End")][:: 1 if is_at_end else -1]
    elif fields.count():
        fields.first.press("End")
        moves = [(fields.first, key) for key in ("0", "Backspace")]
    else:
        moves = [(explorer.get_by_role("button").nth(place), "Enter") for place in (1, 0)]
    for control, key in moves * (PRESSES // 2):
        control.focus()
        explorer.evaluate(_LISTEN)
        explorer.page.keyboard.press(key)
        # A press that leaves the picture as it was has no delay.
        if delay := explorer.page.evaluate("window.delay"):
            yield delay
