"""11. Relative or chance?"""

from pha_core.lessons import chance
from pha_core.lessons.figures import chance as draw
from pha_core.ui.learn import lesson
from pha_core.ui.learn.controls import choice, slider, steps


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def identity() -> None:
    lesson.say(
        """Myoglobin is aligned by its letters with 150 real proteins, of which 25 are globins, its
        relatives. Each dot is one protein's best-matching stretch, and **identity** is the share of
        its letters that agree. In the **twilight zone**, relatives and strangers mix."""
    )
    found = lesson.computed(chance.by_letters)
    with lesson.controls():
        least = slider("Call it a relative from this identity", "identity", 15, 80, 5, 50, "%%")
        relatives, strangers = found.passing(least)
        lesson.readouts(
            {
                "Globins found": f"{relatives} of {found.related.sum()}",
                "Strangers let in": strangers,
            }
        )
    lesson.pictures(draw.identity_figures(found, least))
    lesson.try_this(
        "Find an identity that lets in the globins and no strangers.",
        """There is none. Somewhere in any protein, a short stretch agrees by luck, while a remote
        relative agrees weakly along its whole length. Identity ignores length, and counts a likely
        substitution as a miss. A score counts both, and its E-value says how far luck reaches.""",
    )


def evalue() -> None:
    lesson.say(
        """Even a random protein gets a score, and the more of them you try, the higher the best
        one. A hit's **E-value** is the number of strangers that you should **expect** to score as
        well, in a database of this size. It is read from the curve that their scores follow."""
    )
    found = lesson.computed(chance.strangers)
    with lesson.controls():
        score = slider("Your hit's score", "score", 30, 70, 2, 44)
        size = steps("Proteins in the database", "proteins", chance.SIZES, 300)
        lesson.readouts(
            {
                "E-value": rounded(float(found.evalue(score, size))),
                "Strangers as good": found.reaching(score, size),
            }
        )
    lesson.pictures(
        {
            "scores": draw.score_histogram(found, size, score),
            "growth": draw.growth_curve(found, size, score),
        },
        (3, 2),
    )
    lesson.try_this(
        "Keep the score, and make the database ten times as large. Is your hit any worse?",
        """The alignment is the same, but its E-value is ten times as large, because chance has had
        ten times the tries. So E-values from different databases cannot be compared. And a large
        one does not prove that two proteins are unrelated: only that this search cannot tell.""",
    )


def model() -> None:
    lesson.say(
        """A **dot plot** scores every residue of myoglobin against every residue of another globin,
        and a match is a diagonal. Letters drift apart long before the fold does. ESM-2 describes
        each residue by its role in the protein, which lasts longer."""
    )
    with lesson.controls():
        name = choice("The globin of a", "relative", list(chance.RELATIVES))
    found = lesson.computed(chance.comparisons, lesson.model())[name]
    lesson.pictures(
        {
            key: draw.dot_panel(plot, f"By {title}: E-value {rounded(value)}")
            for key, title, plot, value in zip(
                ("letters", "model"), ("letters", "ESM-2"), found.plots, found.evalues, strict=True
            )
        }
    )
    lesson.try_this(
        "Choose the soybean. Would its letters alone convince you that it is a relative?",
        """No: strangers in this database score as well by their letters. Yet leghemoglobin has the
        globin fold, and carries oxygen in the plant's root nodules. Comparing the model's residues
        brings the diagonal back, and with it a small E-value.""",
    )


lesson.teach(
    "chance",
    {"Identity misleads": identity, "The E-value": evalue, "Beyond letters (ESM-2)": model},
    "search",
)
