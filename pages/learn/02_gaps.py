"""2. Choosing epsilon."""

from pha_core.clustering.clusters import Clusters
from pha_core.lessons import epsilon as toy
from pha_core.lessons.figures import epsilon as draw
from pha_core.ui.learn import lesson
from pha_core.ui.learn.controls import choice, slider

SHAPES = {"Two pairs": toy.two_pairs, "Two rings": toy.nested_rings}
WIDEST = 4.2


def silhouette_of(clusters: Clusters) -> str:
    return "undefined" if clusters.silhouette is None else f"{clusters.silhouette:z.2f}"


def gaps() -> None:
    lesson.say(
        """Each dot stands for a protein. Link any two that are within **epsilon**, and the linked
        groups are the **clusters**. The dots have a barcode of their own, and clusters merge only
        where a bar ends. So inside a wide **gap** between ends, the exact epsilon does not
        matter. The gap that gives the three groups is shaded."""
    )
    with lesson.controls():
        epsilon = slider("Epsilon", "eps", 0.1, WIDEST, 0.1, 1.4, play=8)
        spread = slider("Spread of each group", "spread", 0.2, 2.4, 0.1, 0.8)
        found = lesson.computed(toy.cluster, toy.three_groups(spread), epsilon)
        lesson.readouts(
            {"Clusters": found.clusters.shared_count, "Alone": found.clusters.alone_count}
        )
    lesson.pictures(
        {"points": draw.clustered_points(found), "merges": draw.merge_diagram(found, WIDEST)}
    )
    lesson.try_this(
        "How far can epsilon move before three clusters change? Now spread the groups to 2.",
        """At first, anywhere from 0.7 to 2.1. Spreading lengthens the links inside groups and
        shortens those between them, until the gap closes. Then no epsilon is safe, and the honest
        conclusion is that the data have no clear clusters.""",
    )


def cores() -> None:
    lesson.say(
        """**DBSCAN** adds one rule. A **core** point has at least **min_samples** points within
        epsilon, itself included, and only core points pass a cluster on. A **border** point is
        reached by a core point but is not one. The rest is **noise**, in no cluster."""
    )
    with lesson.controls():
        min_samples = slider("min_samples", "core", 1, 10, 1, 3)
        epsilon = slider("Epsilon", "reach", 0.3, 2.0, 0.1, 1.0)
        found = lesson.computed(toy.cluster, toy.bridged_groups(), epsilon, min_samples)
        lesson.readouts(
            {
                "Clusters": found.clusters.shared_count,
                "Alone": found.clusters.alone_count,
                "Noise": found.clusters.noise_count,
            }
        )
    lesson.picture("cores", draw.clustered_points(found, kinds=True))
    lesson.try_this(
        "A thin bridge joins the two groups. Cut it without touching epsilon.",
        """Raise min_samples to 4. The middle of the bridge has too few neighbours to be core, so
        the cluster cannot spread across. At 1, which is PHA's default, every point is core, and a
        stray stands alone instead of being noise.""",
    )


def silhouettes() -> None:
    lesson.say(
        """A point's **silhouette** compares its mean distance to its own cluster, *a*, with that to
        the next nearest, *b*: it is (*b* − *a*) / max(*a*, *b*). Near 1 the point sits well, and
        below 0 it is nearer to another cluster. The mean is often used to choose epsilon."""
    )
    with lesson.controls():
        points = SHAPES[choice("Points", "points", list(SHAPES))]()
        epsilon = slider("Epsilon", "cut", 0.2, 2.0, 0.05, 1.0)
        found = lesson.computed(toy.cluster, points, epsilon)
        lesson.readouts(
            {
                "Clusters": found.clusters.shared_count,
                "Mean silhouette": silhouette_of(found.clusters),
            }
        )
    lesson.pictures(
        {
            "points": draw.clustered_points(found),
            "silhouettes": draw.point_silhouettes(found),
            "curve": draw.silhouette_curve(found, 2.0),
        },
        (4, 3, 3),
    )
    lesson.try_this(
        "Find the highest silhouette for each set of points. Is it the grouping that you see?",
        """No. Two merged pairs score 0.82, above the 0.72 of the four real groups, and the two
        rings score about 0, below a heap of fragments. The silhouette rewards round clusters that
        are far apart. It does not know which level you care about, so look at the gaps too.""",
    )


lesson.teach(
    "gaps", {"Gaps": gaps, "Core points and noise": cores, "The silhouette": silhouettes}, "epsilon"
)
