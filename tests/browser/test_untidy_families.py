"""Unrelated groups, and adding to an alignment."""

from playwright.sync_api import expect

from pha_core import format_sequences, open_example

GLOBINS, CYTOCHROMES = (open_example(name).sequences for name in ("globins", "cytochromes"))


def test_unrelated_groups_are_overlaid_or_one_is_kept_and_then_grown(app):
    app.paste(format_sequences(GLOBINS[[0, 9, 30]]) + format_sequences(CYTOCHROMES[[0, 5]]))
    notice = app.go("Alignment").page.get_by_text("2 groups that match each other no better")
    expect(notice).to_be_visible()
    for count in 0, 1:
        app.page.get_by_text("Overlay all as one family").click()
        expect(notice).to_have_count(count)
        app.idle()
    app.click(f"Keep only {GLOBINS.ids[0]}")
    expect(notice).to_have_count(0)

    app.go("Sequences").page.get_by_text("Add sequences to the alignment").click()
    app.page.get_by_label("Paste sequences to add").fill(format_sequences(GLOBINS[[20, 40]]))
    app.click("Add these sequences")
    added = app.page.get_by_text("Added 2 sequences to 3 aligned rows")
    expect(added).to_be_visible()
    app.idle().page.reload()
    expect(added).to_be_visible()
    assert app.idle().download("FASTA").count(b">") == 5
