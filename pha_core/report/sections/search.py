"""The Search page's part of the report."""

from typing import Any

import pandas as pd

from pha_core.figures import search as draw
from pha_core.report.views import Text, View
from pha_core.views import search as chosen
from pha_core.views.work import Work


def views(work: Work) -> list[View]:
    workspace, options = work.workspace, work.options.search
    if workspace.search is None:
        return []
    result, every = workspace.search.result.below(options.evalue), chosen.chosen_query(workspace)
    found, numbers = every.below(options.evalue), workspace.numberings

    def hits() -> tuple[Any, ...]:
        tables = {each.query.id: draw.hits_table(each, numbers) for each in result}
        table = pd.concat(tables, names=["Query"]).reset_index(level=0)
        blast = Text(".m8", result.to_table(header=False))
        return " ".join([result.describe(), *result.notices]), table, blast

    def scores() -> tuple[Any, ...]:
        chance = draw.chance_figure(every, options.evalue, result.sequence_count)
        bars = {"bars": draw.bars_figure(found, numbers=numbers)} if len(found) else {}
        return f"The query is {found.query.id}.", bars | {"chance": chance}

    def pair() -> tuple[Any, ...]:
        hit = chosen.chosen_hit(found, options.hit)
        dots = chosen.chosen_dots(work, found, hit)
        assert dots
        text = "".join(
            f"{each.query.id} and {other.id}: {draw.describe_match(match)}\n\n"
            f"{draw.pair_text(match, numbers(each.query), numbers(other.target))}\n\n"
            for each in result
            for other in each
            for match in other.matches
        )
        return (
            f"Here {dots.data[0].name} compares {found.query.id} with {hit.id}: "
            f"{draw.describe_match(hit.matches[0])}. The text file aligns every hit.",
            dots,
            Text(".txt", text),
        )

    return [
        View("hits", "Hits", "An E-value is how many strangers would score as well.", hits),
        View("hit-scores", "Hits along the query, and against chance", "", scores),
        View("hit-pair", "Dot plot", "A relative shows as a diagonal.", pair),
    ]
