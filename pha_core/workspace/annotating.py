"""Adding features from a file, and the user's own marks."""

from collections.abc import Iterable

from pha_core.curation.features import Placed, place_features
from pha_core.errors import InputError
from pha_core.limits import check_features
from pha_core.types.tracks import LONGEST_LABEL, MARKS, SECONDARY_STRUCTURE, Feature
from pha_core.wording import counted, listing, shorten
from pha_core.workspace.workspace import Workspace

_MOST_NEW_TRACKS = 8
# UniProt lists so many of these, or such long ones, that they would bury the rest.
_FOLDED_AWAY = (
    *("Chain", "Initiator methionine", "Alternative sequence", "Compositional bias"),
    *("Natural variant", "Mutagenesis", "Sequence conflict", "Non-terminal residue"),
)
_FIRST = (SECONDARY_STRUCTURE, "Active site", "Binding site", "Domain", "Motif", "Disulfide bond")


def placed_on(workspace: Workspace, data: str | bytes, onto: str | None = None) -> Placed:
    source = workspace.source or workspace.sequences
    return place_features(data, source, workspace.numberings, workspace.reference_id, onto)


def with_features(workspace: Workspace, features: Iterable[Feature]) -> Workspace:
    """Of many new tracks, only the most telling are shown at first."""
    every = tuple(dict.fromkeys((*workspace.features, *features)))
    check_features(len(every) + len(workspace.marks), len({each.kind for each in every}))
    old = {each.kind for each in workspace.features}
    new = [kind for kind in dict.fromkeys(each.kind for each in every) if kind not in old]
    telling = [kind for kind in new if kind not in _FOLDED_AWAY] or new
    shown = sorted(telling, key=lambda kind: kind not in _FIRST)[:_MOST_NEW_TRACKS]
    hidden = [kind for kind in workspace.options.alignment.hidden_tracks if kind not in new]
    hidden += [kind for kind in new if kind not in shown]
    return workspace.replace(features=every).choose(alignment_hidden_tracks=hidden)


def with_marks(
    workspace: Workspace, residues: str, label: str = "", id: str | None = None
) -> Workspace:
    """Mark residues such as `G12, 57-61` or, with none named, the selected columns. Marking the
    same residues again changes their label."""
    if residues.strip():
        own = workspace.numbering(id)
        places = [(own.id, each.start, each.stop) for each in own.stretches(residues)]
    elif not (places := _selected(workspace)):
        raise InputError("Type the residues to mark, or select their columns.")
    label = shorten(" ".join(label.split()), LONGEST_LABEL)
    hidden = workspace.options.alignment.hidden_tracks
    marks = {(each.id, each.start, each.stop): each for each in workspace.marks}
    marks |= {place: Feature(*place, MARKS, label) for place in places}
    check_features(len(workspace.features) + len(marks))
    marked = workspace.replace(marks=tuple(marks.values()))
    return marked.choose(alignment_hidden_tracks=[name for name in hidden if name != MARKS])


def describe_mark(workspace: Workspace, mark: Feature) -> str:
    own = workspace.numbering(mark.id)
    ends = "–".join(dict.fromkeys(map(own.label, (mark.start, mark.stop - 1))))
    owner = f" of {shorten(mark.id, 24)}" * (mark.id != workspace.reference_id)
    owner += " (excluded)" * (mark.id in workspace.excluded)
    return f"{ends}{owner} {shorten(mark.label, 30)}".strip()


def hidden_marks_owners(workspace: Workspace) -> list[str]:
    """The excluded sequences that have marks. With no row, their residues are in no column."""
    return list(dict.fromkeys(k.id for k in workspace.marks if k.id in workspace.excluded))


def describe_hidden_marks(workspace: Workspace) -> str:
    """Empty if there are none."""
    if not (owners := hidden_marks_owners(workspace)):
        return ""
    count = sum(each.id in workspace.excluded for each in workspace.marks)
    return (
        f"Kept, but not shown while {listing(owners, 3)} {'are' if owners[1:] else 'is'} "
        f"excluded: {counted(count, 'mark')}."
    )


def _selected(workspace: Workspace) -> list[tuple[str, int, int]]:
    places: list[tuple[str, int, int]] = []
    for name, position in sorted(workspace.column_anchors):
        joins = places and (places[-1][0], places[-1][2]) == (name, position)
        places.append((name, places.pop()[1] if joins else position, position + 1))
    return places
