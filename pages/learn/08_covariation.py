"""8. Covariation."""

from pha_core.family.conservation import profile
from pha_core.lessons import covariation as toy
from pha_core.lessons import fields
from pha_core.lessons.figures import covariation as draw
from pha_core.lessons.figures import letters, parts, wiring
from pha_core.ui.learn import lesson
from pha_core.ui.learn.controls import choice, slider, switch

STRONGEST_WEIGHT = 2.0


def guessing() -> None:
    lesson.say(
        """Two columns **covary** when the letter in one tells you the letter in the other. If two
        residues touch, a change in one is often tolerated only with a matching change in the other:
        **coevolution**. **Mutual information** measures it, in bits."""
    )
    alignment = toy.puzzle()
    with lesson.controls():
        a = draw.COLUMNS.index(choice("Column", "first", draw.COLUMNS, 1))
        b = draw.COLUMNS.index(choice("and column", "second", draw.COLUMNS, 2))
        bits = lesson.computed(toy.shared_bits, alignment)[a, b]
        lesson.readouts(
            {"Mutual information": "Pick two columns" if a == b else f"{bits:z.2f} bits"}
        )
    counts = draw.count_table((a, b), *lesson.computed(toy.pair_counts, alignment, a, b))
    lesson.pictures({"alignment": draw.chosen_columns((a, b)), "counts": counts}, (3, 2))
    lesson.try_this(
        "Guess the pair by eye, then check it. Why can column 1 not covary with anything?",
        """Columns 2 and 5: K always faces E, and E faces K, like the two charges of a salt bridge.
        Knowing one settles a choice between two letters, which is 1 bit. Column 1 never varies, so
        it tells you nothing, however important it may be.""",
    )


def shuffling() -> None:
    lesson.say(
        """Swap letters up and down inside column 5. It keeps the same letters in the same numbers,
        but they no longer belong to their rows. Watch the logo, and watch the mutual information of
        columns 2 and 5."""
    )
    with lesson.controls():
        alignment = toy.puzzle(
            slider("Swaps in column 5", "swaps", 0, toy.MOST_SWAPS, 1, 0, play=5)
        )
        bits = lesson.computed(toy.shared_bits, alignment)
        lesson.readouts({"Columns 2 and 5": f"{bits[toy.PAIRED]:z.2f} bits"})
    found = lesson.computed(profile, alignment.codes)
    lesson.pictures(
        {
            "alignment": draw.swapped_letters(alignment),
            "logo": lesson.computed(letters.logo, "Logo", found),
            "information": draw.information_table(bits),
        }
    )
    lesson.try_this(
        "Make all three swaps. Could a PSSM tell this alignment from the original?",
        """No. A logo or a PSSM sees one column at a time, and no column's counts have changed. The
        coupling has gone from 1 bit to 0. To notice, a model needs terms for pairs.""",
    )


def tiny_field() -> None:
    lesson.say(
        """A **Markov random field** (MRF, or Potts model) adds a **bias** *v* for each letter and a
        **coupling** *w* for each pair: P(*a*, *b*) = exp(*v*₁[*a*] + *v*₂[*b*] + *w*[*a*, *b*]) /
        *Z*. The **partition function** *Z* is that exponential summed over all sequences: here,
        nine."""
    )
    with lesson.controls():
        coupling = slider("Coupling of K with E", "coupling", -3.0, 3.0, 0.25, 2.0)
        bias = slider("Bias for L at position 1", "bias", -2.0, 2.0, 0.25, 0.0)
        field = fields.two_positions(coupling, bias)
        lesson.readouts(
            {
                "Z": f"{field.weights.sum():.2f}",
                "Sum of probabilities": f"{field.probabilities.sum():.3f}",
            }
        )
    lesson.pictures(
        {"terms": draw.field_terms(field), "probabilities": draw.field_probabilities(field)}, (2, 3)
    )
    lesson.try_this(
        "The PSSM multiplies the two columns' frequencies. When does it agree with the field?",
        """Only at coupling 0, whatever the bias. At coupling 2 and bias 0 it gives KK and KE the
        same 0.19, although KE is really seven times as likely: 0.34 against 0.05.""",
    )


def scale() -> None:
    lesson.say(
        """To fit a field by its **likelihood**, the probability that it gives to the data, you need
        *Z* at every step. With 20 amino acids, each further residue multiplies the number of terms
        in *Z* by 20. Predicting one position at a time needs only 20 terms for each."""
    )
    with lesson.controls():
        length = slider("Length of the protein", "length", 1, draw.LONGEST, 1, 10, play=8)
        terms = draw.large_number(fields.term_count(length))
        lesson.readouts({"Terms in Z": terms, "One position at a time": f"{20 * length:,}"})
    lesson.picture("growth", draw.partition_growth(length))
    lesson.try_this(
        "At what length does Z have as many terms as the universe has atoms?",
        """At about 62 residues, a very small protein. At 100 there are 1.3 × 10¹³⁰. No computer
        will ever sum that, so the next part changes the question.""",
    )


def training() -> None:
    lesson.say(
        """**Pseudo-likelihood** predicts each position from the others: *x*′ =
        softmax(*xW* + *b*). *x* is **one-hot**, a 1 for each letter present; **softmax** turns
        scores into probabilities; the **loss**, −*x* log *x*′, is the surprise at the true
        letter."""
    )
    with lesson.controls():
        step = slider("Training step", "step", 0, fields.FIELD_STEPS, 1, fields.FIELD_STEPS, play=7)
        found = lesson.computed(fields.train_field, switch("Allow self-connections", "copy"))
        weights, biases = found.at(step)
        assert weights is not None
        lesson.readouts(
            {
                "Loss": f"{found.losses[step]:.2f}",
                "Weight in the frames": f"{fields.self_share(weights):.0%}",
            }
        )
    lesson.pictures(
        {
            "data": letters.letter_grid("10 of 300 rows", fields.first_rows(10)),
            "wiring": wiring.model_wiring(weights, biases, STRONGEST_WEIGHT),
            "weights": wiring.weight_table(
                "W (framed: self-connections)", weights, STRONGEST_WEIGHT
            ),
            "loss": parts.progress_curve("Loss", found.losses, step, "Loss per position"),
        },
        (5, 9, 8, 6),
    )
    lesson.try_this(
        "Let each position see itself. The loss falls much lower. Is that a better model?",
        """No, it has learned to copy: over 90% of the weight (by squares) goes into the framed
        blocks, close to an **identity** map, and the real coupling of positions 1 and 3 fades.
        Forbid self-connections, and the only way to lower the loss is to learn how columns depend
        on each other.""",
    )


lesson.teach(
    "covariation",
    {
        "Guess": guessing,
        "Shuffle": shuffling,
        "A tiny field": tiny_field,
        "Why Z cannot scale": scale,
        "Pseudo-likelihood": training,
    },
    "contacts",
)
