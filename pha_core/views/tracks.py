"""The tracks of a workspace, laid on the columns of its alignment."""

from pha_core.alignment.tracks import feature_tracks, stockholm_tracks
from pha_core.types.alignment import Alignment
from pha_core.types.tracks import Track
from pha_core.views.work import Work


def chosen_tracks(work: Work, alignment: Alignment) -> list[Track]:
    """Those to draw, from the top. `alignment` may have fewer rows or columns than the work's."""
    workspace, tracks = work.workspace, []
    if isinstance(source := workspace.source, Alignment) and source.annotations:
        tracks += work.run.task(
            stockholm_tracks, alignment, source, workspace.reference_id
        ).result()
    return tracks + feature_tracks(alignment, (*workspace.features, *workspace.marks))
