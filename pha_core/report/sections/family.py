"""The Projections, Tree and Logos pages' part of the report."""

from functools import partial
from typing import Any

import numpy as np

from pha_core.analysis import Analysis
from pha_core.errors import UnavailableError
from pha_core.family.labels import agreement
from pha_core.family.logo import Numbering, main_columns
from pha_core.family.phylogeny import Phylogeny, phylogeny
from pha_core.family.projection import FEWEST, NEIGHBOURS, Method, project
from pha_core.family.space import alignment_space, distance_space
from pha_core.family.subfamilies import Subfamilies, subfamilies
from pha_core.figures import family_tables as tables
from pha_core.figures import projection as figures
from pha_core.figures.logo import LogoStack
from pha_core.figures.publication import COLUMNS, publication_figure, representative_rows
from pha_core.figures.tree import tree_figure
from pha_core.formats.newick import format_newick
from pha_core.grouping import Grouping
from pha_core.report.views import Text, View
from pha_core.workspace import Workspace
from pha_core.workspace.labels import own_groups

Parts = tuple[Any, ...]


def views(workspace: Workspace, run: Analysis) -> list[View]:
    report = _Report(workspace, run)
    projections = [
        View(
            method.lower(),
            f"Projection by {method}",
            "Each sequence is a point. The Shepard plot sets drawn distances against true ones.",
            partial(report.projection, method),
        )
        for method in FEWEST
    ]
    listed = [
        View(
            "publication-figure",
            "Tree, alignment and logos",
            "Representative sequences at the best subfamily positions, or else at the first "
            "columns. The logos count every sequence.",
            report.publication,
        ),
        View(
            "tree",
            "Phylogeny",
            "Neighbour joining on Scoredist distances from the alignment, rooted at its midpoint.",
            report.phylogeny,
        ),
        View(
            "logos",
            "Logos",
            "The family and its largest groups: weighted, corrected for small samples, and "
            "scaled by occupancy.",
            report.logos,
        ),
        View(
            "pssm",
            "PSSM",
            "Log-odds against proteins at large, in bits, at the columns of the logos.",
            report.pssm,
        ),
        View(
            "subfamily-positions",
            "Subfamily positions",
            "Columns that are alike within each group and differ between groups, best first.",
            report.positions,
        ),
        *projections,
        View(
            "alignment-pca",
            "PCA of the alignment",
            "The picture, the variance on each axis, and the residues that load on the first two.",
            report.alignment_pca,
        ),
    ]
    if groups := own_groups(workspace):
        caption = "How the sequences of each label or named group fall into clusters."
        listed.append(
            View(
                "label-agreement",
                "Labels against clusters",
                caption,
                partial(report.labels, groups),
            )
        )
    return listed


class _Report:
    """Asks for the same tasks as the pages, so that their results are reused."""

    def __init__(self, workspace: Workspace, run: Analysis) -> None:
        self.workspace, self.run = workspace, run

    @property
    def grouping(self) -> Grouping:
        return self.workspace.grouping(self.run)

    @property
    def numbering(self) -> Numbering:
        return Numbering.of(self.run.alignment, self.workspace.reference_row)

    @property
    def found(self) -> Subfamilies:
        return self.run.task(subfamilies, self.run.alignment, self.grouping, True, ()).result()

    @property
    def descent(self) -> Phylogeny:
        return self.run.task(phylogeny, self.run.alignment, "nj", "scoredist").result()

    @property
    def stack(self) -> LogoStack:
        return LogoStack(self.found.logos, self.numbering, marked=self.found.marked)

    def projection(self, method: Method) -> Parts:
        run = self.run
        space = run.task(distance_space, run.settings.distance, run.distances).result()
        found = run.task(project, space, method, 2, NEIGHBOURS, 0).result()
        return (
            figures.projection_figure(found, self.grouping),
            tables.coordinates_table(found, self.grouping),
            {"shepard": figures.shepard_figure(found), "trust": tables.trust_table(found)},
        )

    def alignment_pca(self) -> Parts:
        space = self.run.task(alignment_space, self.run.alignment).result()
        found = self.run.task(project, space, "PCA", 2, NEIGHBOURS, 0).result()
        assert found.components and found.components.loadings is not None
        assert space.cells is not None
        loadings = found.components.loadings, space.cells, self.numbering
        return (
            figures.projection_figure(found, self.grouping),
            tables.coordinates_table(found, self.grouping),
            {
                "scree": figures.scree_figure(found.components.explained),
                "axis-1": figures.loadings_figure(*loadings, 0),
                "axis-2": figures.loadings_figure(*loadings, 1),
                "loadings": tables.loadings_table(*loadings),
            },
        )

    def phylogeny(self) -> Parts:
        tree, notices = self.descent.tree, self.descent.notices
        newick = Text(".nwk", format_newick(tree))
        return tree_figure(tree, self.grouping), newick, tables.nodes_table(tree), *notices

    def logos(self) -> Parts:
        stack = self.stack
        columns = main_columns(stack.numbering, stack.logos)
        return stack.drawing(columns), tables.heights_table(stack, columns)

    def pssm(self) -> Parts:
        columns = main_columns(self.numbering, self.found.logos)
        return (tables.pssm_table(self.found.logos[0], self.numbering, columns=columns),)

    def positions(self) -> Parts:
        if self.found.positions is None:
            raise UnavailableError(self.found.reason)
        return (tables.positions_table(self.found.positions, self.stack),)

    def publication(self) -> Parts:
        found, tree, grouping, stack = self.found, self.descent.tree, self.grouping, self.stack
        columns = np.sort(found.top(COLUMNS))
        if not len(columns):
            columns = main_columns(stack.numbering, stack.logos)[:COLUMNS]
        shown = tree, self.run.alignment, grouping, stack
        return (publication_figure(*shown, representative_rows(*shown, columns), columns),)

    def labels(self, groups: Grouping) -> Parts:
        clusters = Grouping.of_clusters(self.run.clusters)
        return (tables.agreement_table(agreement(groups, clusters), groups, clusters),)
