"""Scoring substitutions, drawing them and comparing them with measurements."""

from os import PathLike
from typing import TYPE_CHECKING, Unpack

from pha_core.analysis.variants import landscape_task
from pha_core.errors import warn_caller
from pha_core.formats.measurements import parse_measurements
from pha_core.formats.reading import parse_input
from pha_core.formats.text import Source, read_bytes
from pha_core.settings import SettingChanges, takes_settings
from pha_core.shortcuts.arguments import Unaligned, as_analysis
from pha_core.types.alignment import sequences_of
from pha_core.types.lookup import One
from pha_core.types.numbering import Numbering
from pha_core.types.reference import usual_reference
from pha_core.variants.agreement import Agreement, compare_measured
from pha_core.variants.choices import Evidence
from pha_core.variants.result import VariantMap
from pha_core.workspace import Workspace

if TYPE_CHECKING:
    import plotly.graph_objects as go


@takes_settings
def predict_variants(
    source: Unaligned | Workspace,
    evidence: Evidence = "combined",
    *,
    reference: One | None = None,
    first_residue: int | None = None,
    **changes: Unpack[SettingChanges],
) -> VariantMap:
    """Score every substitution in `reference`, an id or a row. Higher is better tolerated.

    `source` is one sequence, a family to align, an alignment to keep, or the path of any of them.
    Residues are numbered on from `first_residue`, or else as a workspace numbers them: by a range
    in the name, or from 1.

    >>> from pha_core import make_sequences
    >>> ras = make_sequences({"RAS/5-30": "KLVVVGAGGVGKSALTIQLIQNHFVD"})
    >>> found = predict_variants(ras, model="8M")
    >>> found.score("G15W") < found.score("p.Val8Ile")
    True
    >>> list(found.to_frame())
    ['score', 'model', 'profile', 'potts', 'surroundings']
    """
    workspace = source if isinstance(source, Workspace) else None
    if isinstance(source, str | PathLike):
        source = parse_input(read_bytes(source))
        warn_caller(sequences_of(source).notices)
    run = as_analysis(source.analysis() if isinstance(source, Workspace) else source, **changes)
    usual = (
        workspace.reference_row
        if workspace
        else usual_reference(run.kept_alignment or run.sequences)
    )
    row = run.sequences.row_of(usual if reference is None else reference)
    numbering = Numbering.of(run.sequences[row], first_residue)
    if workspace and first_residue is None:
        numbering = workspace.replace(reference=numbering.id).numbering()
    found = VariantMap(landscape_task(run, run.alignment, row).result(), numbering, evidence)
    warn_caller(found.notices)
    return found


def draw_variants(found: VariantMap) -> "go.Figure":
    """The map of every substitution, as on the Variants page."""
    from pha_core.figures.variants import variant_figure

    return variant_figure(found)


def compare_variants(found: VariantMap, table: Source, column: str | None = None) -> Agreement:
    """The scores beside measurements from a path or an open file: CSV, TSV or .xlsx.

    Without `column`, the one whose heading is most like that of a measure is taken.
    """
    agreement = compare_measured(found, parse_measurements(read_bytes(table)), column)
    warn_caller(agreement.notices)
    return agreement
