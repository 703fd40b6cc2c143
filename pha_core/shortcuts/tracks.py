"""Features and marks on a workspace, and its tracks."""

from pha_core.curation.annotated import Tracks
from pha_core.errors import warn_caller
from pha_core.formats.text import Source, read_bytes
from pha_core.tasks import Store
from pha_core.views.tracks import all_tracks
from pha_core.views.work import Work
from pha_core.workspace import Workspace
from pha_core.workspace.annotating import placed_on, with_features, with_marks


def add_features(workspace: Workspace, file: Source, *, onto: str | None = None) -> Workspace:
    """With the features in a GFF3 file, a UniProt text entry, Jalview features or a table.

    They go on the sequences that the file names or, for a file about one protein, `onto` this id.
    What is left out is told in a `PhaNotice` warning.
    """
    placed = placed_on(workspace, read_bytes(file), onto)
    warn_caller(placed.notices[1:])
    return with_features(workspace, placed.features)


def add_marks(
    workspace: Workspace, residues: str | int, label: str = "", *, id: str | None = None
) -> Workspace:
    """With marks on residues such as `G12, 57-61` of the reference, or of the sequence `id`."""
    return with_marks(workspace, str(residues), label, id)


def tracks_of(workspace: Workspace, store: Store | None = None) -> Tracks:
    """All that is known about the residues, on the columns of the workspace's alignment.

    >>> from pha_core import open_example
    >>> ras = add_marks(open_example("ras"), "G12, Q61", "oncogenic")
    >>> tracks_of(ras).feature_table()
                     id start end   type      label
    0  RASH_HUMAN/5-165    12  12  Marks  oncogenic
    1  RASH_HUMAN/5-165    61  61  Marks  oncogenic
    """
    work = Work(workspace, workspace.analysis(store))
    return all_tracks(work, work.alignment())
