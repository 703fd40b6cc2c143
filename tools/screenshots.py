"""Retake the tutorial's pictures by following it: python -m tools.screenshots"""

import re
import tempfile

from benchmarks.browser import App, chromium
from benchmarks.visitor import ROOT, running_server


def save(app: App, name: str) -> None:
    app.page.mouse.move(0, 0)
    app.idle().page.screenshot(path=ROOT / f"docs/images/{name}.png")


def enter(app: App, label: str, text: str) -> None:
    app.main.get_by_label(label).fill(text)
    app.page.keyboard.press("Enter")
    app.idle()


def follow_tutorial(app: App) -> None:
    app.open(model="35M").click("Myoglobin").click("Find its relatives").click("Find relatives")
    save(app, "search")
    app.click(re.compile("Add .* hits")).click("Clean up").click("Leave out").click("Find clusters")
    save(app, "epsilon")
    enter(app.click("Align"), "Find a motif", "H93")
    save(app, "alignment")
    enter(app.go("Variants"), "Variant or residue", "H93G")
    app.click("Mark it").go("Figure").main.get_by_text("Tree", exact=True).click()
    app.idle().main.get_by_text("H93G", exact=True).evaluate(
        "(mark) => { mark.scrollIntoView({ block: 'end' }); }"
    )
    app.main.evaluate("(main) => main.scrollBy(0, 44)")
    save(app, "figure")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as state,
        running_server(env={"PHA_STATE_DIR": state, "PHA_WARM_UP": "0"}) as server,
        chromium() as browser,
    ):
        follow_tutorial(App(browser, server.url))
