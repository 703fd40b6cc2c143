"""Cluster cards in words, and as a table."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pha_core.clustering.cards import Card
from pha_core.clustering.clusters import Clusters
from pha_core.grouping import Grouping
from pha_core.wording import counted

_LISTED_LABELS = 3


def labels_in(card: Card, groupings: Sequence[Grouping]) -> dict[str, str]:
    """By the title of each grouping, its commonest groups among the members, with their counts."""
    found = {}
    for each in groupings:
        counts = Counter(label for label in each.labels[card.rows].tolist() if label >= 0)
        listed = [f"{each.names[k]} ({n:,})" for k, n in counts.most_common(_LISTED_LABELS)]
        found[each.title] = ", ".join(listed) + ", …" * (len(counts) > _LISTED_LABELS)
    return found


def card_facts(
    card: Card, clusters: Clusters, groupings: Sequence[Grouping]
) -> list[tuple[str, str]]:
    """Headings with their plain text. What is not known is left out."""
    ids, (shortest, _, longest), link = clusters.ids, card.lengths, card.link
    lengths = f"{shortest:,}" + f" to {longest:,}" * (longest > shortest)
    identity, joins, lives, motif = f"{card.identity:.0%} inside", "", "", "None stands out"
    if link:
        neighbour = clusters.names[link.neighbour]
        identity += f", {card.neighbour_identity:.0%} to {neighbour}"
        bridge = "" if link.bridge is None else f", bridged by {ids[link.bridge]}"
        joins = f"{neighbour} at {link.distance:.3g}: {ids[link.inside]} to {ids[link.outside]}"
        joins += bridge
    if card.lives:
        born, dies = card.lives
        lives = f"From epsilon {born:.3g} " + (f"to {dies:.3g}" if np.isfinite(dies) else "on")
    if found := card.motif:
        motif = f"{found.pattern}, in {found.inside:.0%}"
        motif += f" (others {found.outside:.0%})" * (len(card.rows) < len(ids))
    facts = [
        ("Size", f"{counted(len(card.rows), 'sequence')} of {lengths} residues"),
        ("Representative", ids[card.representative]),
        ("Identity", identity),
        ("Headers share", ", ".join(card.words)),
        *labels_in(card, groupings).items(),
        ("Motif", motif),
        ("Lives", lives),
        ("Returns", "" if card.returns is None else f"In {card.returns:.0%} of resamples"),
        ("Nearest", joins),
    ]
    return [fact for fact in facts if fact[1]]


def card_table(
    cards: Sequence[Card], clusters: Clusters, groupings: Sequence[Grouping]
) -> pd.DataFrame:
    def row(card: Card) -> dict[str, object]:
        ids, link, motif = clusters.ids, card.link, card.motif
        born, dies = card.lives or (None, None)
        return {
            "cluster": clusters.names[card.label],
            "size": len(card.rows),
            "representative": ids[card.representative],
            **dict(zip(("shortest", "median length", "longest"), card.lengths, strict=True)),
            "identity": card.identity,
            "words": " ".join(card.words),
            "motif": motif and motif.pattern,
            "motif inside": motif and motif.inside,
            "motif outside": motif and motif.outside,
            "lives from": born,
            "lives to": dies,
            "returns": card.returns,
            "nearest": link and clusters.names[link.neighbour],
            "identity to nearest": card.neighbour_identity,
            "link from": link and ids[link.inside],
            "bridge": ids[link.bridge] if link and link.bridge is not None else None,
            "link to": link and ids[link.outside],
            "link distance": link and link.distance,
            **{f"label: {title}": text for title, text in labels_in(card, groupings).items()},
        }

    return pd.DataFrame(map(row, cards))
