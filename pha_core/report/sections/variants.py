"""The Variants page's part of the report."""

from contextlib import suppress
from typing import Any

from pha_core.coevolution.mapping import ChainMap
from pha_core.errors import InputError, UnavailableError
from pha_core.figures import variants as figures
from pha_core.formats.variant_names import split_list
from pha_core.report.views import Text, View
from pha_core.variants.choices import NOT_CLINICAL
from pha_core.variants.export import format_painted, format_variants
from pha_core.views import variants as chosen
from pha_core.views.contacts import chosen_structure
from pha_core.views.work import Work


def views(work: Work) -> list[View]:
    options = work.options.variants

    def chain_map() -> ChainMap | None:
        with suppress(InputError, UnavailableError):  # the contacts' precision gives the reason
            return chosen_structure(work)[1]
        return None

    def variant_map() -> tuple[Any, ...]:
        found, cells, structures = chosen.chosen_map(work), [], {}
        with suppress(InputError):  # the next view gives the reason
            cells = choice.cells if (choice := chosen.choice_of(found, options.chosen)) else []
        if mapped := chain_map():
            kinds = chosen.paintings(found)
            structures = {k: Text(".pdb", format_painted(found, mapped, k)) for k in kinds}
        return (
            " ".join([found.numbering.describe(), found.summary, *found.notices]),
            Text(".tsv", format_variants(found)),
            figures.variant_figure(found, cells),
            structures,
        )

    def one() -> tuple[Any, ...]:
        found = chosen.chosen_map(work)
        if not (choice := chosen.choice_of(found, options.chosen)):
            raise UnavailableError("The wild type was chosen.")
        parts: list[Any] = [f"{choice.name} {chosen.verdict(found, choice)}"]
        parts += _sentences(chosen.score_facts(found, choice))
        for at, new in choice.cells:
            label = found.numbering.label(at)
            facts = _sentences(chosen.residue_facts(found, at, chain_map()))
            parts.append(" ".join([f"About {label}.", *facts]))
            if chosen.has_relatives(found, at):
                shares = figures.column_shares(found, at, work.grouping())
                figure = figures.column_figure(shares, label[0], new)
                parts.append({f"residue-{found.numbering.texts[at]}": figure})
        return tuple(parts)

    def listed() -> Any:
        return chosen.chosen_map(work).to_frame(options.listed).reset_index()

    def measured() -> tuple[Any, ...]:
        found, table = chosen.chosen_map(work), chosen.chosen_measurements(work)
        agreement = table and chosen.chosen_agreement(work, found, table)
        assert agreement
        figure = figures.agreement_figure(agreement, found)
        return agreement.describe(), *agreement.notices, figure, agreement.to_frame().reset_index()

    caption = f"Every substitution in the reference; higher is better tolerated. {NOT_CLINICAL}"
    wanted = [View("variants", "Variant map", caption, variant_map)]
    if options.chosen.strip():
        caption = "Bars show its column: the wild type is green, and ★ the reference's group."
        wanted.append(View("variant", "Chosen variant", caption, one))
    if split_list(options.listed):
        wanted.append(View("variant-list", "Listed variants", "Rank 1 is the worst.", listed))
    if work.workspace.measurements:
        caption = "Each point is a variant."
        wanted.append(View("variant-measurements", "Scores and measurements", caption, measured))
    return wanted


def _sentences(facts: dict[str, str]) -> list[str]:
    return [f"{name}: {fact}." for name, fact in facts.items()]
