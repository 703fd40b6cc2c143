"""The contact maps that the options ask for."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import plotly.graph_objects as go

from pha_core.coevolution.choices import Method
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.mapping import ChainMap, map_chain
from pha_core.coevolution.precision import define_precision
from pha_core.coevolution.target import Target, choose_target, span_of
from pha_core.figures.contacts import contact_figure, pairs_table, precision_table
from pha_core.formats.structures import Structure
from pha_core.runtime.arrays import Floats
from pha_core.tasks import Task, digest
from pha_core.views.work import Work, within
from pha_core.workspace import UploadedFile
from pha_core.workspace.numbers import structure_of
from pha_core.workspace.pages.contacts import LAYERS


def reference_residues(work: Work) -> str:
    return work.run.sequences.residues[work.workspace.reference_row]


def chosen_residues(work: Work) -> tuple[int, int]:
    length = len(reference_residues(work))
    return within(work.options.contacts.residues, length, length)


def chosen_target(work: Work) -> Target:
    alignment, reference = work.alignment(), work.workspace.reference_row
    (first, last), span = chosen_residues(work), None
    if last - first + 1 < len(reference_residues(work)):
        span = span_of(alignment, reference, range(first - 1, last))
    choosing = work.run.task(choose_target, alignment, reference, span)
    return work.need(choosing, "Weighting the sequences").numbered(work.workspace.numbering())


def second_method(work: Work) -> Method | None:
    """The one below the diagonal, if it is another."""
    options = work.options.contacts
    return None if options.below == "same" or options.below == options.method else options.below


def chosen_layer(work: Work) -> str | None:
    return layer if (layer := work.options.contacts.layer) in LAYERS else None


def pair_count(work: Work, target: Target) -> int:
    return min(work.options.contacts.pairs or target.width, 3 * target.width)


@dataclass(frozen=True)
class ShownMaps:
    """The chosen map and any below its diagonal, with the structure that they are checked by."""

    work: Work
    contacts: ContactMap
    other: ContactMap | None
    chain_map: ChainMap | None

    @property
    def maps(self) -> list[ContactMap]:
        return [self.contacts, self.other] if self.other else [self.contacts]

    @property
    def separation(self) -> int:
        return self.work.options.contacts.separation

    @property
    def top(self) -> int:
        return pair_count(self.work, self.contacts.target)

    @cached_property
    def distances(self) -> Floats | None:
        return self.chain_map.distances(self.contacts.target.positions) if self.chain_map else None

    def figure(self, pair: tuple[int, int] | None = None) -> go.Figure:
        return contact_figure(
            self.contacts,
            self.separation,
            self.top,
            other=self.other,
            distances=self.distances,
            layer=chosen_layer(self.work),
            pair=pair,
        )

    def pairs(self) -> pd.DataFrame:
        return pd.concat(
            pairs_table(each, self.separation, self.top, self.distances) for each in self.maps
        )

    def precision(self) -> tuple[pd.DataFrame, str] | None:
        """A table and what it measures, if there is a structure."""
        if (distances := self.distances) is None:
            return None
        table = precision_table(self.maps, distances, self.separation)
        return table, define_precision(distances, self.separation)


def chosen_structure(work: Work) -> tuple[Structure | None, ChainMap | None]:
    """In the app either is None while it is being read, or after the reason has been shown."""
    file, run = work.workspace.structure, work.run
    if file is None:
        return None, None
    if not (structure := work.maybe(run.task(structure_of, file.data), "Reading the structure")):
        return None, None
    matching = run.task(map_chain, structure, reference_residues(work), work.workspace.chain)
    return structure, work.maybe(matching, "Matching the structure")


def structure_check(work: Work, file: UploadedFile) -> Task[None]:
    """Before it is taken, so that a bad or unrelated file does not displace a good one."""
    reading, residues = work.run.task(structure_of, file.data), reference_residues(work)

    def check() -> None:
        work.run.task(map_chain, reading.result(), residues, None).result()

    return Task(digest(["fits", reading.key, residues]), check, work.run.store)
