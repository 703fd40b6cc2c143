import io
import re

from PIL import Image
from playwright.sync_api import expect

from pha_core.examples import FOLDER


def test_a_clicked_pair_shows_its_couplings_and_selects_its_columns(app):
    app.open("contacts", example="ras")
    expect(app.main).to_contain_text("Effective depth per column")
    app.choose("Below the diagonal", "DCA")
    expect(app.chart("contact map")).to_contain_text("DCA")

    app.click("Download")
    rows = app.download("All pairs").decode().splitlines()
    app.page.keyboard.press("Escape")
    box = app.chart("contact map").locator(".scatterlayer .point").nth(30).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    app.page.mouse.move(x, y)
    hover = app.chart("contact map").locator(".hovertext").text_content()
    *_, i, j = rows[int(re.search(r"rank (\d+)", hover)[1])].split("\t")
    app.page.mouse.click(x, y)
    expect(app.main).to_contain_text(re.compile(f"[A-Z]{i} and [A-Z]{j}: columns"))
    expect(app.chart("coupling matrix")).to_contain_text(f"Residue at {j}")
    expect(app.chart("pair counts")).to_contain_text(f"Residue at {i}")
    expect(app.sidebar).to_contain_text("2 columns")


def test_an_uploaded_structure_is_drawn_offline_and_scores_the_pairs(app):
    app.paste(">" + (FOLDER / "cytochromes.fa").read_text().split(">")[1]).go("Contacts")
    expect(app.main).to_contain_text("Too shallow for coevolution")
    app.click("Structure")

    def upload(name, data):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        # A refusal is drawn first, while the picker that it came from is still to be replaced.
        app.idle().page.locator("input[type=file]").last.set_input_files(file)

    upload("notes.pdb", b"not a structure")
    expect(app.main).to_contain_text("not a PDB or mmCIF")
    upload("**a**.pdb.gz", (FOLDER / "cytochromes.pdb.gz").read_bytes())
    expect(app.main).to_contain_text("L is 103")
    app.page.keyboard.press("Escape")
    app.idle()
    molecule = app.page.locator(".pha-molecule")
    expect(molecule).to_have_attribute("data-rods", "103")
    pixels = Image.open(io.BytesIO(molecule.screenshot())).convert("RGB").getcolors(10**6)
    purple = sum(count for count, (red, green, blue) in pixels if blue > red > green + 20)
    assert purple > 2000
    app.page.emulate_media(color_scheme="dark")
    app.idle()
    pixels = Image.open(io.BytesIO(molecule.screenshot())).convert("RGB").getcolors(10**6)
    assert max(max(pixels)[1]) < 40, "the background follows the theme"

    app.click("Structure")
    upload("other.pdb.gz", (FOLDER / "trypsins.pdb.gz").read_bytes())
    expect(app.main).to_contain_text("other.pdb.gz was not used")
    expect(app.main).to_contain_text("L is 103")
    app.page.keyboard.press("Escape")
    app.go("Sequences").click("Load other").click("Trypsin family").go("Contacts")
    expect(molecule).to_have_attribute("data-rods", "223")
    # The view is centred on this chain alone, with nothing left of the last.
    offset = app.page.evaluate(
        """() => {
          const { viewer } = window.phaMolecule, atoms = viewer.selectedAtoms({});
          const mean = (axis) => atoms.reduce((sum, atom) => sum + atom[axis], 0) / atoms.length;
          return Math.hypot(...["x", "y", "z"].map((axis, k) => mean(axis) + viewer.getView()[k]));
        }"""
    )
    assert offset < 0.5


def test_a_range_of_residues_outlasts_a_realignment(app):
    app.open("contacts", example="kinases").click("More")
    app.page.get_by_role("slider", name="Residues of the reference").last.press("ArrowLeft")
    expect(app.main).to_contain_text("covers 247 of the 248")
    app.page.keyboard.press("Escape")
    app.sidebar.get_by_role("slider").press("Home")
    expect(app.idle().main).to_contain_text("covers 247 of the 248")
