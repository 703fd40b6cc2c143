"""1. Shape of a point cloud."""

from pha_core.lessons import shape
from pha_core.lessons.figures import shape as draw
from pha_core.topology.wasserstein import optimal_matching
from pha_core.ui.learn import lesson
from pha_core.ui.learn.controls import slider


def growing() -> None:
    lesson.say(
        """Join two points when their discs touch, and fill in each triangle. As the discs grow,
        separate **pieces** merge, and **loops** close and later fill. **Persistent homology** gives
        each a bar from its **birth** to its **death**: long bars are shape, short ones noise."""
    )
    cloud = lesson.computed(shape.two_rings)
    with lesson.controls():
        radius = slider("Radius", "radius", 0.0, draw.LARGEST_RADIUS, 0.025, 0.7, play=9)
        lesson.readouts({"Pieces": cloud.alive(0, radius), "Loops": cloud.alive(1, radius)})
    lesson.pictures(
        {"discs": draw.growing_discs(cloud, radius), "barcode": draw.growing_barcode(cloud, radius)}
    )
    lesson.try_this(
        "Which loop will fill first, and what does the length of its bar measure?",
        """The small one, at a radius of about 0.9; the large one lasts until about 1.75. A loop is
        born when its widest gap is bridged and dies when triangles reach across it, so a long bar
        means a wide hole with a densely sampled rim.""",
    )


def comparing() -> None:
    lesson.say(
        """A **persistence diagram** draws each bar as a point: birth across, death up. To compare
        two, move every point onto a partner, or onto the diagonal, where bars have no length. The
        cost of the cheapest such **matching** is their **Wasserstein distance**."""
    )
    with lesson.controls():
        radius = slider("Size of B's small ring", "ring", 0.2, 1.8, 0.1, 1.4)
        first, second = (
            lesson.computed(shape.two_rings),
            lesson.computed(shape.two_rings, radius, 5),
        )
        matching = optimal_matching(first.bars[1], second.bars[1])
        lesson.readouts({"Wasserstein distance": f"{matching.distance:.2f}"})
    lesson.pictures(
        {
            "clouds": draw.two_clouds(first, second),
            "matching": draw.matched_loops(matching),
            "costs": draw.move_costs(matching),
        }
    )
    lesson.try_this(
        "Shrink B's small ring to 0.2. Why do the two small loops stop being partners?",
        """A move costs the larger of its changes in birth and in death. The tiny loop lies so near
        the diagonal that dropping both loops there is cheaper than joining them. That is why noise,
        which makes short bars, hardly changes the distance.""",
    )


def averaging() -> None:
    lesson.say(
        """Diagrams have an average too. The **Fréchet mean** is the diagram with the smallest sum
        of squared Wasserstein distances to the others. A member that lies far from its group's mean
        is an **outlier**, which is better aligned last."""
    )
    with lesson.controls():
        radius = slider(
            "Size of cloud 6's small ring (the others have 1)", "odd", 0.2, 1.8, 0.1, 1.6
        )
        diagrams, mean = lesson.computed(shape.averaged, radius)
        lesson.readouts({"Cloud 6 from the mean": f"{mean.distances[-1]:.2f}"})
    lesson.pictures(
        {
            "mean": draw.mean_loops(diagrams, mean.diagram),
            "distances": draw.distances_to_mean(mean.distances),
        }
    )
    lesson.try_this(
        "Move cloud 6 from 1 to 1.8. Why do the other five distances change?",
        """The outlier drags the mean towards itself, and so away from the others. The marks on the
        diagonal are tiny chance loops, which cost almost nothing.""",
    )


def length() -> None:
    lesson.say(
        """A protein is a cloud with one point per residue, so it has about one bar per residue. A
        **plain** diagram forgets which residue made each bar. PHA's **labelled** distance keeps
        each bar's residue vector and its place in the chain. These three proteins are
        simulated."""
    )
    found = lesson.computed(shape.length_or_kinship)
    with lesson.controls():
        kept = slider("Length of the relative (the others have 60 residues)", "kept", 30, 60, 2, 44)
        lesson.readouts(
            {
                "Nearest, plain": shape.nearest(found.plain, kept),
                "Nearest, labelled": shape.nearest(found.labelled, kept),
            }
        )
    lesson.pictures(
        {
            "outlines": draw.sorted_bars(found, kept),
            "plain": draw.kinship_curve("Plain distance", found.plain, kept),
            "labelled": draw.kinship_curve("Labelled distance", found.labelled, kept),
        },
        (4, 3, 3),
    )
    lesson.try_this(
        "Start at 60. How many residues must the relative lose before the stranger seems nearer?",
        """With plain diagrams, four. Every missing residue leaves a bar with no partner, while the
        stranger has as many bars as the protein, of much the same lengths. With labels, even half
        of the relative stays nearer.""",
    )


def protein() -> None:
    lesson.say(
        """**ESM-2** is a protein language model. Each of its **layers** turns every residue into a
        vector of hundreds of numbers, its **embedding**, by mixing in the rest of the sequence.
        Those vectors are the cloud whose diagram PHA computes. *This part needs the model.*"""
    )
    clouds = lesson.computed(shape.protein_clouds, lesson.model())
    with lesson.controls():
        layer = slider("Layer", "state", 0, len(clouds) - 1, 1, len(clouds) - 2, play=10)
        lesson.readouts({"Residues": len(shape.myoglobin()), "Loops": len(clouds[layer].bars[1])})
    lesson.pictures(
        {
            "residues": draw.residue_cloud(clouds[layer], shape.myoglobin()),
            "diagram": draw.cloud_diagram(clouds[layer]),
        },
        (3, 2),
    )
    lesson.try_this(
        "Go to layer 0. Where have most of the residues gone?",
        """They lie on top of each other. Before the first layer, a residue's vector depends only on
        its letter, so there are at most 20 distinct points. Context pulls them apart. Notice too
        that the diagram's scale changes with the layer, so a threshold cannot be carried over.""",
    )


lesson.teach(
    "shape",
    {
        "Grow": growing,
        "Compare": comparing,
        "Average": averaging,
        "Length or kinship?": length,
        "A protein (ESM-2)": protein,
    },
    "diagrams",
)
