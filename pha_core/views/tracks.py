"""The tracks of a workspace, laid on the columns of its alignment."""

from functools import partial

from pha_core.coevolution.shape import shape_of
from pha_core.curation.annotated import Tracks
from pha_core.curation.features import Placed
from pha_core.tasks import Task, digest
from pha_core.types.alignment import Alignment
from pha_core.types.tracks import Track
from pha_core.views.work import Work
from pha_core.workspace import UploadedFile, annotating

MOST_DRAWN = 24


def all_tracks(work: Work, alignment: Alignment) -> Tracks:
    """`alignment` may have fewer rows or columns than the work's. In the app, a structure's tracks
    are missing while they are being measured."""
    workspace, source, shape = work.workspace, work.workspace.source, None
    if workspace.structure:
        reference = workspace.sequences[workspace.reference_id]
        measuring = work.run.task(shape_of, workspace.structure.data, workspace.chain, reference)
        shape = work.maybe(measuring, "Measuring the structure")
    annotated = source if isinstance(source, Alignment) and source.annotations else None
    given = (*workspace.features, *workspace.marks)
    parts = workspace.reference_id, annotated, shape, given, workspace.numberings
    return work.run.task(Tracks, alignment, *parts).result()


def shown_tracks(work: Work, tracks: Tracks) -> list[Track]:
    hidden = work.options.alignment.hidden_tracks
    return [each for each in tracks if each.name not in hidden][:MOST_DRAWN]


def chosen_tracks(work: Work, alignment: Alignment) -> list[Track]:
    """Those to draw, from the top."""
    return shown_tracks(work, all_tracks(work, alignment))


def features_check(work: Work, file: UploadedFile, on_reference: bool) -> Task[Placed]:
    own = work.workspace
    onto = own.reference_id if on_reference else None
    key = digest(["features", file.data, own.source, own.numberings, own.reference_id, onto])
    return Task(key, partial(annotating.placed_on, own, file.data, onto), work.run.store)
