"""4. Conservation."""

import streamlit as st

from pha_core.family.conservation import profile
from pha_core.lessons import conservation as toy
from pha_core.lessons.figures import letters as draw
from pha_core.ui import text
from pha_core.ui.learn import lesson
from pha_core.ui.learn.controls import slider, switch, text_box


def editing() -> None:
    lesson.say(
        """In a **logo**, a stack's height is the column's **information**, from 0 bits (anything
        goes) to 4.3 (one letter only), shared out by frequency. A **PSSM**, or position-specific
        scoring matrix, scores each letter: log₂ of its frequency here over that in all
        proteins."""
    )
    with lesson.controls():
        pseudocount = slider(
            "Pseudocount: imaginary average sequences added to the PSSM",
            "pseudocount",
            0.5,
            20.0,
            0.5,
            1.0,
        )
    left, middle, right = st.columns((2, 3.4, 4.6))
    with left:
        rows = text_box(
            "Edit, then click outside", "rows", toy.EDITABLE, height=220, max_chars=1_000
        )
    with middle, text.explained():
        found = lesson.computed(profile, toy.read_rows(rows).codes)
        lesson.picture("logo", lesson.computed(draw.logo, "Logo", found))
        with right:
            lesson.picture("pssm", draw.pssm_table(found, pseudocount))
    lesson.try_this(
        "Change one G of column 1 to A. How much does it lose? What is the pseudocount for?",
        """It falls from 4.3 to 3.7 bits: the first exception costs the most. Without a pseudocount,
        a letter that six rows happen to lack would score minus infinity. With a large one, all
        scores fade towards 0.""",
    )


def subgroups() -> None:
    lesson.say(
        """A logo pools all rows, as if they were independent. But families have **subgroups**, each
        with its own constraints. A column can look loosely conserved overall while every subgroup
        insists on a letter of its own."""
    )
    with lesson.controls():
        count = slider("Rows of group B", "rows_b", 2, toy.GROUP_SIZE, 1, toy.GROUP_SIZE)
        apart = switch("A logo for each group", "apart")
    found = lesson.computed(toy.subgroups, count)
    figures = {"alignment": draw.letter_grid("Groups A and B", found.alignment)}
    if apart:
        for name, each in zip("AB", found.groups, strict=True):
            figures[f"logo {name}"] = lesson.computed(
                draw.logo, f"Group {name} (shaded: the groups differ)", each, found.marked
            )
    else:
        figures["logo"] = lesson.computed(draw.logo, "Both groups pooled", found.pooled)
    lesson.pictures(figures, (1, 1, 1) if apart else (1, 2))
    lesson.try_this(
        "With six rows each, columns 2 and 3 pool alike. Which one tells the groups apart?",
        """Column 2: always K in A and always E in B, an opposite charge. Column 3 mixes D and E in
        both groups. Column 5 hides something else: H is essential in A and free in B. Only a logo
        for each group shows either, which is why the next lesson is about trees.""",
    )


lesson.teach("conservation", {"Logo and PSSM": editing, "Two subgroups": subgroups}, "logos")
