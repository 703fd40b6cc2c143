"""The versions of `project.json`, and the step from each to the next.

A field with a default can be added within a version. Renaming or removing one, or changing what
it means, needs a new `VERSION`, a step here and a fixture in `tests/data`.
"""

from collections.abc import Callable
from statistics import median
from typing import Any

FORMAT = "pha-project"
VERSION = 3
Manifest = dict[str, Any]


def upgraded(manifest: Manifest) -> Manifest:
    for version in range(manifest["version"], VERSION):
        _STEPS[version](manifest)
    return manifest


def _from_1(manifest: Manifest) -> None:
    manifest["column_anchors"] = manifest.pop("selected_residues", [])
    if structure := manifest.get("structure"):
        structure["data"] = structure.pop("file")
    if manifest.get("reference") is None:
        _name_a_first_row_that_is_a_fragment(manifest)
    for saved in manifest.get("results", []):
        saved["checksum"] = None  # there was none, so these results are taken on trust


def _name_a_first_row_that_is_a_fragment(manifest: Manifest) -> None:
    """No reference meant the first row. It now means the first that is no fragment."""
    saved, excluded = manifest["sequences"], set(manifest.get("excluded", ()))
    rows = zip(saved["ids"], map(len, saved["residues"]), strict=True)
    lengths = {name: length for name, length in rows if name not in excluded}
    first = next(iter(lengths), None)
    aligned = manifest.get("uploaded_alignment") and not manifest.get("realign")
    if first and not aligned and lengths[first] < 0.8 * median(lengths.values()):
        manifest["reference"] = first


def _from_2(manifest: Manifest) -> None:
    options = manifest.get("options", {})
    was_usual = {"figure_count": 24, "figure_rows": "representatives"}
    chosen = (k for k in options if k.startswith("figure_") and options[k] != was_usual.get(k))
    if any(chosen) or options.get("logos_tab") == "figure":
        options |= {"figure_tree": True, "figure_logos": True}  # that figure always had them
    else:
        options.pop("figure_count", None)
    if options.get("logos_tab") == "figure":
        options["logos_tab"] = "logos"


_STEPS: dict[int, Callable[[Manifest], None]] = {1: _from_1, 2: _from_2}
