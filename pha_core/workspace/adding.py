"""The work that begins when sequences have been added to an alignment."""

from pha_core.alignment.addition import Addition
from pha_core.curation.annotated import with_annotation_of
from pha_core.workspace.workspace import Workspace

_GROWN = " with additions"


def with_addition(old: Workspace, addition: Addition) -> Workspace:
    """The grown alignment is kept, with its new rows selected. Groups, labels, the reference and
    the pages' options carry over; excluded sequences stay behind."""
    alignment, kept = addition.alignment, old.keeps_alignment
    if not kept:  # PHA's own alignment has none of the file's annotation
        alignment = with_annotation_of(old.replace(realign=False).included, alignment)
    origin = (kept and old.origin) or f"The alignment was {'supplied' if kept else 'made by PHA'}."
    groups = {name: tuple(i for i in ids if i in old.rows) for name, ids in old.groups.items()}
    fresh = Workspace.of(alignment, old.name.removesuffix(_GROWN) + _GROWN, old.settings)
    return old.replace(
        source=alignment,
        name=fresh.name,
        settings=old.settings if kept else fresh.settings.replace(epsilon=None),
        realign=False,
        example=None,
        excluded=frozenset(),
        groups={name: ids for name, ids in groups.items() if ids},
        selected_ids=addition.added,
        reference=old.reference_id,
        earlier_steps=old.steps,
        origin=f"{origin}{' It was edited by hand.' * bool(old.edited)} {addition.method}",
    )
