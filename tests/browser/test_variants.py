from playwright.sync_api import expect


def test_from_a_question_about_a_variant_to_measurements_and_back(app):
    def ask(text):
        box = app.page.get_by_label("Variant or residue")
        box.fill(text)
        box.press("Enter")
        app.idle()

    app.open("variants", example="cytochromes")
    expect(app.main).to_contain_text("no clinical prediction")
    ask("A18V")
    expect(app.main).to_contain_text("is H18, not A18")

    box = app.chart("variant map").locator(".nsewdrag").bounding_box()
    at = box["x"] + box["width"] * 17.5 / 103, box["y"] + box["height"] * 3.5 / 21
    app.page.mouse.move(*at)
    expect(app.chart("variant map").locator(".hovertext")).to_contain_text("H18 A")
    app.page.mouse.click(*at)
    expect(app.main).to_contain_text("H18A scores")
    expect(app.main).to_contain_text("H18 of chain A, which touches")
    expect(app.chart("column H18")).to_contain_text("All (10)")
    expect(app.page.locator(".pha-molecule")).to_have_attribute("data-atoms", "800")

    app.page.mouse.dblclick(at[0] + 200, at[1])  # zooms out, and chooses nothing
    app.page.get_by_role("tab", name="Your measurements").click()
    table = b"mutation;growth\np.His18Ala;0,1\nC14S:C17S;0\nK5R;0,9\nK5*;0\n"
    file = {"name": "scan.csv", "mimeType": "text/csv", "buffer": table}
    app.idle().main.locator("input[type=file]").last.set_input_files(file)
    expect(app.main).to_contain_text("over 3 variants: Combined 1.00")
    expect(app.main).to_contain_text("Skipped 1 row with a stop")

    app.page.reload()
    expect(app.idle().main).to_contain_text("over 3 variants")
    expect(app.main).to_contain_text("H18A scores")
    assert b"The B-factor" in app.click("Download").download("Structure with conservation")

    app.page.keyboard.press("Escape")
    app.page.get_by_role("tab", name="Score a list").click()
    listed = app.idle().page.get_by_label("Variants to score").last
    listed.fill("K5R:H18A," * 100_000)
    app.page.get_by_role("button", name="Score them").click()
    app.click("Cancel")
    expect(app.main).to_contain_text("Scoring your list was cancelled")
