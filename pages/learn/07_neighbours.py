"""7. Neighbours."""

import streamlit as st

from pha_core.family.projection import FEWEST, NEIGHBOURS
from pha_core.lessons import neighbours as toy
from pha_core.lessons.figures import neighbours as draw
from pha_core.lessons.figures.trees import group_tree
from pha_core.ui import jobs, state
from pha_core.ui.learn import lesson
from pha_core.ui.learn.controls import choice, slider, steps

METHODS = list(FEWEST)


def similarities() -> None:
    lesson.say(
        """A **Gaussian** turns a distance *d* into a **similarity**, exp(−*d*² / 2σ²): 1 for the
        same point, and nearly 0 beyond 3σ. So **sigma** (σ) decides who counts as a neighbour.
        Where MDS matches distances, **t-SNE** and **UMAP** match similarities of this kind."""
    )
    with lesson.controls():
        sigma = slider("Sigma", "sigma", 0.2, 6.0, 0.2, 1.0, play=7)
    similar = toy.similarity(sigma)
    lesson.pictures(
        {
            "points": draw.similar_points(toy.EIGHT, similar),
            "distances": draw.point_table("Distances", toy.APART),
            "similarities": draw.point_table("Similarities", similar),
        },
        (3, 4, 4),
    )
    lesson.try_this(
        "At sigma 1, can the similarities tell which group is farther from point 1?",
        """Hardly: distances of 5 and of 8 both give 0.0. A method that matches similarities is free
        to put far groups almost anywhere, and spends the page on getting neighbours right. With a
        large sigma the far distances return, and the groups blur.""",
    )


def five_views() -> None:
    lesson.say(
        """Four groups in ten dimensions: blue and yellow lie close together, and pink is far away
        and five times as wide. **t-SNE** (t-distributed stochastic neighbour embedding) and
        **UMAP** (uniform manifold approximation and projection) give each point a sigma of its
        own."""
    )
    with lesson.controls():
        count = steps(
            "Neighbours that count, in t-SNE and UMAP", "near", (3, 5, 10, 15, 25), NEIGHBOURS
        )
    row = st.container(key="lesson-framed")
    *places, last = row.columns(len(METHODS) + 1, border=True, gap="xsmall")
    with last:
        lesson.picture("tree", group_tree(lesson.computed(toy.group_tree), toy.GROUPS))
    for place, method in zip(places, METHODS, strict=True):
        task = state.task(
            toy.group_view, method, count if method in ("t-SNE", "UMAP") else NEIGHBOURS
        )
        with place:
            if view := jobs.maybe(task, method):
                lesson.picture(method, draw.group_view(view))
    lesson.try_this(
        "Which pictures show that pink is the widest group, and that blue and yellow are close?",
        """PCA, MDS and the tree. t-SNE and UMAP draw all groups about equally wide: a sigma for
        each point evens out density. Do not trust the space between groups either: 3 neighbours can
        break a group up, and only at 25, more than a group holds, does t-SNE put blue by
        yellow.""",
    )


def integers() -> None:
    lesson.say(
        """Anything with features can be embedded. Describe each integer by the primes that divide
        it, a 0 or 1 for each, and the numbers up to 500 become points in 53 dimensions, near when
        they share most factors. (Primes above 250 share none, and are left out.) Hover to see who
        is who."""
    )
    with lesson.controls():
        method = choice("Method", "method", METHODS, METHODS.index("t-SNE"))
        prime = choice("Mark the multiples of", "prime", (2, 3, 5, 7, 11, 13), 2)
    view = lesson.computed(toy.integer_view, method)
    lesson.pictures(
        {"factors": draw.factor_figure(prime), "integers": draw.integer_figure(view, prime)}, (1, 2)
    )
    lesson.try_this(
        "Mark the multiples of 2 and then of 13, first in PCA and then in t-SNE.",
        """PCA spends its two axes on the commonest factors, 2 and 3, and scatters the multiples of
        13 among the rest. t-SNE has no axes to spend, so it can gather the multiples of rarer
        factors into patches too. Numbers such as 6, 12 and 18 have the same row, so they land
        side by side.""",
    )


lesson.teach(
    "neighbours",
    {"Similarity": similarities, "Five views of one data set": five_views, "Integers": integers},
    "projections",
)
