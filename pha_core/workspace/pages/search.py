"""The options of the Search page. A finished search records those that it ran with."""

from dataclasses import dataclass
from typing import Literal

from pha_core.search.choices import MOST_ROUNDS, Route, SearchOptions
from pha_core.workspace.options import PageOptions, option, tab

QueryKind = Literal["one", "selection", "family", "pasted"]
THRESHOLDS = {
    **{float(f"1e-{power}"): f"1e-{power}" for power in (20, 10, 6, 4)},
    **{each: f"{each:g}" for each in (0.001, 0.01, 0.1, 1.0, 10.0)},
}


@dataclass(frozen=True, kw_only=True)
class SearchPageOptions(PageOptions):
    TITLE, VIEW = "Search", "hits"
    SENTENCE = "Hits are reported {}."

    query: QueryKind = option(
        "one",
        "Query",
        names={
            "one": "One sequence",
            "selection": "Selection",
            "family": "Family",
            "pasted": "Pasted",
        },
        screen_only=True,
    )
    sequence: str | None = option(None, "Sequence", names_input=True, screen_only=True)
    together: bool | None = option(
        None,
        "Together, as one profile",
        help="A profile pools what a family has in common, and finds more than any one member. "
        "Otherwise each sequence is a query of its own.",
        screen_only=True,
    )
    database: str = option("example", "Database", screen_only=True)
    rounds: int = option(
        SearchOptions.rounds,
        "Rounds",
        limits=(1, MOST_ROUNDS),
        help="Each round after the first searches with a profile of the significant hits.",
        screen_only=True,
    )
    max_hits: int = option(
        SearchOptions.max_hits,
        "Most hits for each query",
        names={count: f"{count:,}" for count in (100, SearchOptions.max_hits, 5_000)},
        screen_only=True,
    )
    route: Route = option(
        "auto",
        "Route",
        names={"auto": "By size", "index": "Embed everything", "hmmer": "HMMER's candidates"},
        help="Embedding everything finds the most. HMMER is far quicker on a large file, but "
        "misses relatives that it cannot notice.",
        screen_only=True,
    )
    evalue: float = option(
        SearchOptions.max_evalue,
        "Largest E-value",
        names=THRESHOLDS,
        help="How many unrelated proteins would score as well by chance. At 0.01, one search in a "
        "hundred lets a stranger in; at 1, expect one in every search.",
        says=lambda limit: f"up to an E-value of {limit:g}",
    )
    hits_of: str | None = option(None, "Hits of", in_link=False, names_input=True, screen_only=True)
    hit: str | None = option(None, "Hit", in_link=False, names_input=True)
    ticked: tuple[str, ...] = option(
        (), "Ticked hits", in_link=False, names_input=True, screen_only=True
    )
    cut: bool = option(
        False,
        "Cut to the matching region",
        help="Add only the part that matches, named id/first-last. Use it for a domain that lies "
        "in longer proteins.",
        screen_only=True,
    )
    dots: Literal["model", "letters"] = option(
        "model", "Dot plot by", names={"model": "ESM-2", "letters": "Letters"}
    )
    panel: str = tab(bars="Along the query", chance="Against chance")
