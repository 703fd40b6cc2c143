"""The Projections, Tree and Logos pages' part of the report."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pha_core.errors import UnavailableError
from pha_core.family.labels import agreement
from pha_core.family.logo import ColumnNumbering
from pha_core.family.projection import FEWEST, Method, Projection
from pha_core.family.space import alignment_space
from pha_core.figures import family_tables as tables
from pha_core.figures import projection as figures
from pha_core.figures.tree import tree_figure
from pha_core.formats.newick import format_newick
from pha_core.grouping import Grouping
from pha_core.report.views import Text, View
from pha_core.runtime.arrays import Ints
from pha_core.views.alignment import named_as_trimmed
from pha_core.views.figure import chosen_figure
from pha_core.views.logos import NO_COLUMNS, Family
from pha_core.views.projections import chosen_colouring, chosen_space, projecting
from pha_core.views.tree import ShownTree, chosen_dendrogram, chosen_phylogeny
from pha_core.views.work import Work
from pha_core.workspace.labels import own_groups

Parts = tuple[Any, ...]


def views(work: Work) -> list[View]:
    def view(name: str, title: str, caption: str, make: Callable[..., Parts], *more: Any) -> View:
        return View(name, title, caption, partial(make, work, *more))

    shepard = "Each sequence is a point. The Shepard plot sets drawn distances against true ones."
    listed = [
        view("publication-figure", "The figure", "", _publication),
        view("tree", "Phylogeny", "", _tree, chosen_phylogeny),
        view("logos", "Logos", "The family and its groups.", _logos),
        view("pssm", "PSSM", "Log-odds are against proteins at large, in bits.", _pssm),
        view(
            "subfamily-positions",
            "Subfamily positions",
            "Columns that are alike within each group and differ between groups, best first.",
            _positions,
        ),
        *(
            view(each.lower(), f"Projection by {each}", shepard, _projection, each)
            for each in FEWEST
        ),
        view(
            "alignment-pca",
            "PCA of the alignment",
            "The picture, the variance on each axis, and the residues that load on the axes.",
            _alignment_pca,
        ),
    ]
    if work.options.tree.kind == "dendrogram":
        listed.insert(1, view("dendrogram", "Dendrogram", "", _tree, chosen_dendrogram))
    if groups := own_groups(work.workspace):
        caption = "How the sequences of each label or named group fall into clusters."
        listed.append(view("label-agreement", "Labels against clusters", caption, _labels, groups))
    return listed


def _points(work: Work, found: Projection) -> Parts:
    figure = figures.projection_figure(found, chosen_colouring(work), work.workspace.selected_ids)
    return figure, tables.coordinates_table(found, work.grouping())


def _projection(work: Work, method: Method) -> Parts:
    found = projecting(work, chosen_space(work), method).result()
    checks = {"shepard": figures.shepard_figure(found), "trust": tables.trust_table(found)}
    return *_points(work, found), checks


def _alignment_pca(work: Work) -> Parts:
    space = work.run.task(alignment_space, work.alignment()).result()
    found = projecting(work, space, "PCA").result()
    assert found.components and found.components.loadings is not None
    assert space.cells is not None
    numbering = ColumnNumbering.of(
        work.alignment(), work.workspace.reference_row, work.workspace.numberings
    )
    loadings = found.components.loadings, space.cells, numbering
    axes = sorted({1, 2, work.options.projections.axis})
    more = {
        "scree": figures.scree_figure(found.components.explained),
        **{f"axis-{axis}": figures.loadings_figure(*loadings, axis - 1) for axis in axes},
        "loadings": tables.loadings_table(*loadings),
    }
    return *_points(work, found), more


def _tree(work: Work, choose: Callable[[Work], ShownTree]) -> Parts:
    shown, radial = choose(work), work.options.tree.shape == "radial"
    selected = work.workspace.selected_ids
    renamed = named_as_trimmed(work, shown.tree) if choose is chosen_phylogeny else None
    return (
        shown.caption,
        *shown.notices,
        tree_figure(
            shown.tree, work.grouping(), radial=radial, selected=selected, units=shown.units
        ),
        Text(".nwk", format_newick(shown.tree)),
        *([Text(".trimmed.nwk", format_newick(renamed))] if renamed else []),
        shown.tree.to_frame().reset_index(),
    )


def _columns(work: Work, view: str) -> tuple[Family, Ints]:
    family = Family.of(work)
    if not len(columns := family.columns(view)):
        raise UnavailableError(NO_COLUMNS)
    return family, columns


def _logos(work: Work) -> Parts:
    family, columns = _columns(work, "logos")
    drawing = family.drawing(columns)
    count = f"{len(columns):,} of {family.alignment.width:,} columns are drawn."
    return count, drawing, tables.heights_table(family.stack, columns)


def _pssm(work: Work) -> Parts:
    family, columns = _columns(work, "pssm")
    return f"{family.pssm_logo().name}, as {work.options.pssm.values}.", family.pssm(columns)


def _positions(work: Work) -> Parts:
    family = Family.of(work)
    if family.found.positions is None:
        raise UnavailableError(family.found.reason)
    return (tables.positions_table(family.found.positions, family.stack),)


def _publication(work: Work) -> Parts:
    figure, rows = chosen_figure(Family.of(work))
    return figure.caption, *figure.notices, figure.whole, Text(".pdf", figure.pdf()), rows


def _labels(work: Work, groups: Grouping) -> Parts:
    clusters = Grouping.of_clusters(work.clusters())
    return (tables.agreement_table(agreement(groups, clusters), groups, clusters),)
