"""New work on one domain of the sequences."""

from collections.abc import Mapping
from dataclasses import replace

from pha_core.curation.domains.result import Domains
from pha_core.formats.labels import LabelTable
from pha_core.settings import Settings
from pha_core.wording import counted, uncited
from pha_core.workspace.workspace import Workspace


def cut_to_domain(workspace: Workspace, domains: Domains, domain: int) -> Workspace:
    """Each copy keeps its sequence's labels and names, and the reference passes to its first."""
    cut = domains.cut(domain)
    parents = dict(zip(cut.ids, (each.id for each in domains.copies_of(domain)), strict=True))

    def of_copies(named: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        copies = {key: tuple(k for k in cut.ids if parents[k] in ids) for key, ids in named.items()}
        return {key: ids for key, ids in copies.items() if ids}

    settings = workspace.settings.replace(epsilon=None, cluster_count=None)
    if workspace.keeps_alignment:
        settings = settings.replace(distance=Settings.distance)
    step = (
        f"Beforehand, {counted(len(domains.sequences), 'sequence')} "
        f"{'was' if len(domains.sequences) == 1 else 'were'} cut to one domain "
        f"({domains.summary(domain)}), found from local matches between embeddings of ESM-2 [esm] "
        f"({uncited(domains.model)}) with an E-value of at most {domains.max_evalue:g}."
    )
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
        reference=next((k for k in cut.ids if parents[k] == workspace.reference_id), None),
        colour_by=workspace.colour_by,
        earlier_steps=(*workspace.steps, step),
    )


def _inherited(workspace: Workspace, parents: dict[str, str]) -> LabelTable | None:
    if not (labels := workspace.labels):
        return None
    columns = [labels.join(workspace.sequences, column).values for column in labels.columns]
    rows = map(workspace.sequences.row_of, parents.values())
    cells = tuple(tuple(values[row] or "" for values in columns) for row in rows)
    return replace(labels, ids=tuple(parents), rows=cells, notices=())
