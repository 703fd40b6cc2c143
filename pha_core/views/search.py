"""What the options ask of a search: its queries beforehand, and its hits afterwards."""

import plotly.graph_objects as go

from pha_core.embedding.catalogue import MODELS
from pha_core.embedding.loading import is_downloaded
from pha_core.errors import UnavailableError
from pha_core.figures.search import dot_figure, letter_scores
from pha_core.limits import check_memory
from pha_core.pairs import matches
from pha_core.pairs.encoding import Encoder
from pha_core.search.hits import Hit, QueryHits
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment, sequences_of
from pha_core.types.numbering import BY_NAME, Numberings
from pha_core.types.sequences import Record, Sequences
from pha_core.views.work import Work
from pha_core.wording import shorten
from pha_core.workspace import Workspace
from pha_core.workspace.pages.search import QueryKind

_BYTES_PER_DOT = 16


def query_kinds(workspace: Workspace) -> list[QueryKind]:
    if workspace.source is None:
        return ["pasted"]
    offered: dict[QueryKind, object] = {
        "one": True,
        "selection": workspace.selected_ids,
        "family": len(workspace.included) > 1,
        "pasted": True,
    }
    return [kind for kind, possible in offered.items() if possible]


def loaded_queries(workspace: Workspace, kind: QueryKind) -> Sequences | Alignment:
    """A kept alignment gives its columns too, with any hand edits."""
    family = workspace.included
    if kind == "one":
        row = workspace.rows.get(workspace.options.search.sequence or "", workspace.reference_row)
        return sequences_of(family)[[row]]
    if workspace.keeps_alignment and workspace.edited:
        family = workspace.edited.alignment
    return family if kind == "family" else family[list(workspace.selected_ids)]


def chosen_query(workspace: Workspace) -> QueryHits:
    """With its doubtful hits."""
    assert workspace.search
    result, wanted = workspace.search.result, workspace.options.search.hits_of
    return next((each for each in result if each.query.id == wanted), result[0])


def chosen_hit(found: QueryHits, wanted: str | None) -> Hit:
    """Unless one was chosen, the best that is not the query itself."""
    if not len(found):
        raise UnavailableError("No hit is within the threshold.")
    others = (hit for hit in found if hit.target.residues != found.query.residues)
    return next((hit for hit in found if hit.id == wanted), None) or next(others, found[0])


def has_model(workspace: Workspace) -> bool:
    """A saved search can name any model, and must not start a download or open a folder."""
    assert workspace.search
    model = workspace.search.result.model
    return (model in MODELS or model == workspace.settings.model) and is_downloaded(model)


def chosen_dots(work: Work, found: QueryHits, hit: Hit) -> go.Figure | None:
    """By letters if the search's model is not on this machine."""
    workspace, settings = work.workspace, None
    if workspace.search and work.options.search.dots == "model" and has_model(workspace):
        machine = workspace.settings
        settings = Settings(
            model=workspace.search.result.model, device=machine.device, precision=machine.precision
        )
    drawing = work.run.task(dots_of, found.query, hit, settings, workspace.numberings)
    return work.maybe(drawing, "Comparing every pair of residues")


def dots_of(
    asked: Record, hit: Hit, settings: Settings | None, numbers: Numberings = BY_NAME
) -> go.Figure:
    """Past the disk cache, where nothing of a visitor's database may stay."""
    query, target = asked.residues, hit.target.residues
    axes = numbers(asked), numbers(hit.target)
    check_memory(_BYTES_PER_DOT * len(query) * len(target), f"The dot plot of {shorten(hit.id)}")
    if settings is None:
        return dot_figure(letter_scores(query, target), hit, "BLOSUM62", *axes)
    encoder = Encoder.of(settings)
    first, second = encoder.afresh([query, target])
    return dot_figure(matches.dot_plot(first, second, encoder.scorer), hit, "ESM-2", *axes)
