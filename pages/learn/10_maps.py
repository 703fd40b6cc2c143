"""10. From weights to contacts."""

from pha_core.lessons import contacts as toy
from pha_core.lessons.figures import contacts as draw
from pha_core.ui.learn import lesson
from pha_core.ui.learn.controls import slider, steps, switch

DEEP = 1000
RIGHT = f"Right in the top {toy.TOP}"


def norms() -> None:
    lesson.say(
        """In this family, simulated on the fold of cytochrome c, only residues that touch are
        coupled. Direct coupling analysis fits a table of weights to each pair of positions. Its
        **norm**, the root of the summed squares, is one number; the **raw map** shades each pair by
        the root of that."""
    )
    contacts = lesson.computed(toy.simulate).maps[DEEP]
    ranked = toy.ranked_pairs(contacts.raw)
    with lesson.controls():
        rank = steps(
            "Rank of the pair in the raw map", "rank", (1, 2, 3, 5, 10, 30, 100, 300, 1000, 3000), 1
        )
        pair = ranked[rank - 1]
        lesson.readouts(
            {
                "Positions": f"{pair[0] + 1} and {pair[1] + 1}",
                "Norm": f"{toy.norm(contacts, pair):.2f}",
            }
        )
    lesson.pictures(
        {
            "weights": draw.coupling_table(contacts, pair),
            "raw": draw.score_map("Raw map", contacts.raw, pair=pair),
        }
    )
    lesson.try_this(
        "Go down the ranks. Does a table ever become empty? And what are the stripes in the map?",
        """No: chance and shared ancestry leave small weights everywhere, and squares never cancel.
        Variable positions collect more of them with *every* partner, which makes the stripes.""",
    )


def correction() -> None:
    lesson.say(
        """The raw map's stripes are nearly **low rank**: one number per position, multiplied for
        each pair, describes them. That **average product** is row mean × column mean ÷ overall
        mean. Subtracting it is the average product correction, **APC**, and leaves a sparse map."""
    )
    found = lesson.computed(toy.simulate)
    contacts = found.maps[DEEP]
    with lesson.controls():
        share = slider(
            "Share of the average product subtracted", "share", 0, 100, 5, 100, "%%", play=6
        )
        left = toy.partly_corrected(contacts, share)
        lesson.readouts({RIGHT: f"{found.precision(left):.0%}"})
    lesson.pictures(
        {
            "raw": draw.score_map("Raw", contacts.raw),
            "product": draw.subtracted_map(contacts, share),
            "corrected": draw.score_map("= what is left", left),
        }
    )
    lesson.try_this(
        "Subtract nothing. How many of the strongest pairs are real contacts now?",
        """Fewer than half. The top of the raw map is filled by pairs of variable positions, which
        drift together between branches of the family without touching. APC asks instead whether a
        pair scores more than its two positions usually do.""",
    )


def reading() -> None:
    lesson.say(
        """Both axes of a **contact map** run along the chain, from its start (**N**) to its end
        (**C**). Grey cells are residues within 8 Å in the structure. The diagonal is chain
        neighbours, thicker in helices; marks far from it are where the chain folds back to touch
        itself."""
    )
    found = lesson.computed(toy.simulate)
    ranked = toy.ranked_pairs(found.maps[DEEP].corrected)
    with lesson.controls():
        count = slider("Predictions shown", "shown", 1, 300, 1, 20, play=9)
        pairs, pair = ranked[:count], ranked[count - 1]
        lesson.readouts(
            {
                "Right": f"{found.touching(pairs).mean():.0%}",
                "The last pair": f"{found.distances[*pair]:.1f} Å apart",
            }
        )
    lesson.pictures(
        {"map": draw.against_truth(found, pairs, pair), "fold": draw.fold(found, pairs, pair)}
    )
    lesson.try_this(
        "What do the marks in the top right corner mean? How many predictions can you trust?",
        """The two ends of the chain touch: in cytochrome c, the first and last helices cross.
        Errors creep in as you go down the list, so maps are judged on their top *L*/5 to *L* pairs,
        where *L* is the length, here 103. The fold is drawn flat, so some far pairs look near.""",
    )


def depth() -> None:
    lesson.say(
        """Couplings are estimated from counts of letter pairs, and there are thousands of pairs of
        positions to tell apart. The **depth** of the alignment, its number of sufficiently
        different sequences, decides whether the signal rises above chance."""
    )
    found = lesson.computed(toy.simulate)
    with lesson.controls():
        rows = steps("Sequences", "depth", toy.DEPTHS, 500)
        contacts = found.maps[rows]
        scores = contacts.raw if switch("Without APC", "raw") else contacts.corrected
        lesson.readouts(
            {
                "Depth per position": f"{contacts.target.depth_per_column:.1f}",
                RIGHT: f"{found.precision(scores):.0%}",
            }
        )
    pairs = toy.ranked_pairs(scores)[: toy.TOP]
    lesson.pictures(
        {
            "map": draw.against_truth(found, pairs),
            "fold": draw.fold(found, pairs),
            "precision": draw.precision_curves(found, rows),
        }
    )
    lesson.try_this(
        "Go down to 50 sequences. Without the structure, could you tell that it has failed?",
        """Not from the list, which still ranks 50 best pairs, though most are wrong. Check the
        depth: it takes several sequences per position. For a shallow family, the Contacts page
        leans on ESM-2, which brings what it has learned from other families.""",
    )


lesson.teach(
    "maps",
    {"Norm": norms, "APC": correction, "Reading the map": reading, "Depth": depth},
    "contacts",
)
