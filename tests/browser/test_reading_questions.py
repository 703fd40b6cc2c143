"""What the app asks when a file does not speak for itself."""

from playwright.sync_api import expect

from tests.formats.samples import ONE, TWO, coding, xlsx


def test_a_sheet_is_chosen_and_its_dna_can_be_read_as_protein_after_all(app):
    data = xlsx(Proteins=[[">a"], [ONE]], Genes=[["id", "sequence"], ["gene", coding(TWO)]])
    file = {"name": "two.xlsx", "mimeType": "application/zip", "buffer": data}
    app.open().page.locator("input[type=file]").set_input_files(file)
    expect(app.page.get_by_text("This file has 2 sheets")).to_be_visible()
    app.idle().choose("Part to read", "Genes: 2 rows")
    expect(app.page.get_by_text("Translated 1 sequence")).to_be_visible()
    app.click("It is protein")
    expect(app.page.get_by_text("Translated 1 sequence")).to_have_count(0)
    assert coding(TWO).encode() in app.download("FASTA")


def test_dna_that_codes_for_nothing_is_refused_with_a_way_on(app):
    app.paste(f">a\n{coding(ONE)}A")
    expect(app.page.get_by_text("not a whole number of codons")).to_be_visible()
    assert coding(ONE).encode() in app.click("It is protein").download("FASTA")
