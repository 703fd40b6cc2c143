"""5. Trees."""

from pha_core.family.joining import TREE_METHODS
from pha_core.lessons import trees
from pha_core.lessons.figures import trees as draw
from pha_core.ui.learn import lesson
from pha_core.ui.learn.controls import choice, slider, switch


def distances() -> None:
    lesson.say(
        """An alignment is a **data matrix**: a row for each sample and a column for each feature.
        Count the columns in which two rows differ, for every pair, and it becomes a **distance
        matrix**. The tree methods here see nothing else."""
    )
    values = lesson.computed(trees.differences)
    with lesson.controls():
        a = trees.NAMES.index(choice("Compare", "first", trees.NAMES))
        b = trees.NAMES.index(choice("with", "second", trees.NAMES, 1))
        lesson.readouts({"Differences": f"{values[a, b]:.0f}"})
    lesson.pictures(
        {
            "data": draw.compared_rows(a, b),
            "distances": draw.distance_table("Distance matrix", values, (a, b)),
        }
    )
    lesson.try_this(
        "Beta and Delta differ in all six columns. Did exactly six changes separate them?",
        """At least six. A column can change twice, or change back, and still count once or not at
        all. So real trees use distances that are corrected for hidden changes.""",
    )


def joining() -> None:
    lesson.say(
        """**UPGMA** joins the closest pair and averages their distances to the rest. It assumes a
        steady rate of change, so all tips end level. **Neighbour joining** first subtracts how far
        each of the two is from everything else, so that fast evolvers are not left out."""
    )
    with lesson.controls():
        method = choice("Method", "method", list(TREE_METHODS)[::-1], format_func=TREE_METHODS.get)
        done = slider("Joins made", "joins", 0, len(trees.NAMES) - 1, 1, 1, play=8)
        step = lesson.computed(trees.join_step, method, done)
        lesson.readouts(
            {"Next join": " with ".join(step.names[k] for k in step.next_pair) or "none left"}
        )
    if not step.next_pair:
        began = lesson.computed(trees.differences)
        figures = {"distances": draw.distance_table("The distances it began with", began)}
    else:
        figures = {"distances": draw.join_table("Distances left", step, step.distances)}
    if method == "nj" and len(step.names) > 2:
        figures["criterion"] = draw.join_table(
            "After subtracting: the lowest joins", step, step.criterion
        )
    lesson.pictures(figures | {"tree": draw.growing_tree(step)})
    lesson.try_this(
        "At 0 joins, three pairs tie at distance 2. Does each method have a clear first choice?",
        """UPGMA does not: it takes Alpha and Delta only because they come first. Neighbour joining
        prefers Beta and Epsilon, which are close to each other *and* far from the rest. Its second
        join is a real tie. Its tree has no root, so the last three always tie, and any join of them
        gives the same branches.""",
    )


def duplication() -> None:
    lesson.say(
        """A **species tree** shows when species parted, and a **gene tree** when genes did. A
        **duplication** makes two copies, α and β, which later species all inherit. Genes parted by
        a split of species are **orthologs**; those parted by a duplication are **paralogs**."""
    )
    with lesson.controls():
        age = slider("Duplication in our lineage, million years ago", "age", 25, 425, 50, 325)
        losses = switch("The mouse loses α, the others lose β", "losses")
    lesson.pictures(
        {
            "species": draw.dated_tree("Species tree", lesson.computed(trees.species_tree)),
            "genes": draw.dated_tree(
                "Gene tree", lesson.computed(trees.gene_tree, age, losses), age
            ),
        }
    )
    lesson.try_this(
        "At 325, turn on the losses, which leave one copy each. Who is our closest relative now?",
        """The chicken, says the gene tree, and it is right about the genes: the mouse's copy is a
        paralog of ours. It is wrong as a species tree. Move the duplication below 300, after the
        chicken's split, and the two trees have the same branching again.""",
    )


lesson.teach(
    "trees",
    {"Letters to distances": distances, "Join by join": joining, "Genes and species": duplication},
    "tree",
)
