"""From a family to what a clean-up would leave out."""

from os import PathLike
from typing import Unpack

from pha_core.curation.cleaning.result import Cleaning, CleaningRules
from pha_core.errors import warn_caller
from pha_core.formats.reading import parse_input
from pha_core.formats.text import read_bytes
from pha_core.settings import SettingChanges
from pha_core.shortcuts.arguments import Unaligned, as_analysis
from pha_core.tasks import Store
from pha_core.types.alignment import sequences_of
from pha_core.types.lookup import One
from pha_core.views.cleaning import proposed_cleaning
from pha_core.views.work import Work
from pha_core.workspace import Workspace


def clean_up(
    family: Unaligned | Workspace,
    *,
    max_identity: float | None = CleaningRules.max_identity,
    min_coverage: float | None = CleaningRules.min_coverage,
    max_unknown: float | None = CleaningRules.max_unknown,
    outsiders: bool = CleaningRules.outsiders,
    reference: One | None = None,
    store: Store | None = None,
    **changes: Unpack[SettingChanges],
) -> Cleaning:
    """The sequences to leave out, each with its reason. Nothing is changed.

    Limits are shares from 0 to 1, and None turns one off. Sequences are aligned first, and an
    alignment, or a file of one, is used as it is. The `reference` always stays.
    `Workspace.with_cleaning` applies the result.

    >>> from pha_core import parse_alignment
    >>> rows = parse_alignment(">a\\nMKVLAWTERD\\n>b\\nMKVLAWTERD\\n>c\\nMXXLSWTEKD\\n")
    >>> clean_up(rows, outsiders=False).to_frame()["detail"].to_dict()
    {'b': '100% identical to a', 'c': '2 of 10 residues are X'}
    """
    rules = CleaningRules(
        max_identity=max_identity,
        min_coverage=min_coverage,
        max_unknown=max_unknown,
        outsiders=outsiders,
    )
    if isinstance(family, str | PathLike):
        family = parse_input(read_bytes(family))
        warn_caller(sequences_of(family).notices)
    if isinstance(family, Workspace):
        workspace, run = family, family.analysis(store).replace(**changes)
    else:
        run = as_analysis(family, **changes)
        workspace = Workspace(source=run.kept_alignment or run.sequences)
    if reference is not None:
        workspace = workspace.replace(reference=run.sequences[reference].id)
    found = proposed_cleaning(Work(workspace, run), rules)
    warn_caller(found.notices)
    return found
