"""New work on one domain of the sequences."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pha_core.alignment.tracks import stockholm_features
from pha_core.curation.domains.result import Copy, Domains
from pha_core.formats.labels import LabelTable
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment
from pha_core.types.tracks import Feature
from pha_core.wording import counted, uncited
from pha_core.workspace.workspace import Workspace


def cut_to_domain(workspace: Workspace, domains: Domains, domain: int) -> Workspace:
    """Each copy keeps its sequence's labels, names, numbers, features and marks, and the
    reference passes to its first."""
    cut = domains.cut(domain, workspace.numberings)
    copies = dict(zip(cut.ids, domains.copies_of(domain), strict=True))
    parents = {name: each.id for name, each in copies.items()}

    def of_copies(named: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        held = {key: tuple(k for k in cut.ids if parents[k] in ids) for key, ids in named.items()}
        return {key: ids for key, ids in held.items() if ids}

    settings = workspace.settings.replace(epsilon=None, cluster_count=None)
    if workspace.keeps_alignment:
        settings = settings.replace(distance=Settings.distance)
    step = (
        f"Beforehand, {counted(len(domains.sequences), 'sequence')} "
        f"{'was' if len(domains.sequences) == 1 else 'were'} cut to one domain "
        f"({domains.summary(domain)}), found from local matches between embeddings of ESM-2 [esm] "
        f"({uncited(domains.model)}) with an E-value of at most {domains.max_evalue:g}."
    )
    source = workspace.source
    read = stockholm_features(source) if isinstance(source, Alignment) else []
    return Workspace(
        source=cut,
        name=f"Domain {domain} of {workspace.name}",
        settings=settings,
        groups=of_copies(workspace.groups),
        cluster_names=of_copies(workspace.cluster_names),
        labels=_inherited(workspace, parents),
        newcomers=workspace.newcomers,
        structure=workspace.structure,
        chain=workspace.chain,
        first_numbers={
            name: workspace.first_numbers[each.id] + each.start - 1
            for name, each in copies.items()
            if each.id in workspace.first_numbers
        },
        numbered_by_structure=workspace.numbering().source == "structure",
        features=_inside(tuple(dict.fromkeys([*read, *workspace.features])), copies),
        marks=_inside(workspace.marks, copies),
        reference=next((k for k in cut.ids if parents[k] == workspace.reference_id), None),
        colour_by=workspace.colour_by,
        earlier_steps=(*workspace.steps, step),
    )


def _inside(features: tuple[Feature, ...], copies: dict[str, Copy]) -> tuple[Feature, ...]:
    by_parent: dict[str, list[Feature]] = {}
    for each in features:
        by_parent.setdefault(each.id, []).append(each)
    return tuple(
        part
        for name, copy in copies.items()
        for each in by_parent.get(copy.id, ())
        if (part := each.cut_to(name, np.arange(copy.start - 1, copy.end)))
    )


def _inherited(workspace: Workspace, parents: dict[str, str]) -> LabelTable | None:
    if not (labels := workspace.labels):
        return None
    columns = [labels.join(workspace.sequences, column).values for column in labels.columns]
    rows = map(workspace.sequences.row_of, parents.values())
    cells = tuple(tuple(values[row] or "" for values in columns) for row in rows)
    return replace(labels, ids=tuple(parents), rows=cells, notices=())
