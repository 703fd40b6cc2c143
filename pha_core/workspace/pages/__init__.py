"""The options of every page. A field added to one of them needs only its place on the page."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from pha_core.errors import SettingsError
from pha_core.types.numbering import Numbering
from pha_core.wording import shorten
from pha_core.workspace.options import Option
from pha_core.workspace.pages.alignment import AlignmentOptions
from pha_core.workspace.pages.contacts import ContactOptions
from pha_core.workspace.pages.curation import CurationOptions
from pha_core.workspace.pages.diagrams import DiagramOptions
from pha_core.workspace.pages.epsilon import EpsilonOptions
from pha_core.workspace.pages.figure import FigureOptions
from pha_core.workspace.pages.logos import LogoOptions, PssmOptions
from pha_core.workspace.pages.projections import ProjectionOptions
from pha_core.workspace.pages.search import SearchPageOptions
from pha_core.workspace.pages.tree import TreeOptions
from pha_core.workspace.pages.variants import VariantOptions


@dataclass(frozen=True, kw_only=True)
class Options:
    """`options.tree.method` is also `options["tree_method"]`."""

    curation: CurationOptions = CurationOptions()
    search: SearchPageOptions = SearchPageOptions()
    diagrams: DiagramOptions = DiagramOptions()
    epsilon: EpsilonOptions = EpsilonOptions()
    alignment: AlignmentOptions = AlignmentOptions()
    projections: ProjectionOptions = ProjectionOptions()
    tree: TreeOptions = TreeOptions()
    logos: LogoOptions = LogoOptions()
    pssm: PssmOptions = PssmOptions()
    figure: FigureOptions = FigureOptions()
    contacts: ContactOptions = ContactOptions()
    variants: VariantOptions = VariantOptions()

    def __getitem__(self, name: str) -> Any:
        return getattr(getattr(self, OPTIONS[name].page), OPTIONS[name].field)

    @property
    def changed(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        return {name: self[name] for name, each in OPTIONS.items() if self[name] != each.default}

    def sentences(self, views: Collection[str]) -> list[str]:
        """How these views of a report were made."""
        pages = (getattr(self, each.name) for each in fields(self))
        return [page.sentence() for page in pages if page.VIEW in views]

    def renumbered(self, reference: Numbering) -> "Options":
        """Only to be put into words: its ranges are in the reference's own numbers."""
        shown = self
        for name, ends in self.changed.items():
            if (each := OPTIONS[name]).of_reference:
                texts = tuple(reference.texts[min(end, len(reference)) - 1] for end in ends)
                page = replace(getattr(shown, each.page), **{each.field: texts})
                shown = replace(shown, **{each.page: page})
        return shown

    def choose(self, values: Mapping[str, Any]) -> "Options":
        pages: dict[str, dict[str, Any]] = {}
        for name, value in values.items():
            if name not in OPTIONS:
                raise SettingsError(f"{shorten(repr(name))} is not an option of any page.")
            each = OPTIONS[name]
            if value is not self[name]:
                pages.setdefault(each.page, {})[each.field] = each.checked(value)
        return replace(self, **{k: replace(getattr(self, k), **new) for k, new in pages.items()})


OPTIONS: dict[str, Option] = {
    each.name: each
    for page in fields(Options)
    for each in getattr(Options, page.name).options(page.name)
}


def title_of(option: Option) -> str:
    """Its label with its page, for use away from that page."""
    return f"{getattr(Options, option.page).TITLE}: {option.label}"
