"""9. They are all autoencoders."""

import streamlit as st

from pha_core.lessons import autoencoders as toy
from pha_core.lessons.figures import language, parts, wiring
from pha_core.lessons.masking import FIRST_POSITION, guess_ras
from pha_core.ui import text
from pha_core.ui.learn import lesson
from pha_core.ui.learn.controls import choice, slider

STRONGEST_WEIGHT = 3.0  # any stronger are drawn like this one, or they would hide the rest
# For each model: its fit, the name of its solution, and what to say.
MODELS = {
    "PSSM": (
        toy.pssm,
        "Log frequencies, centred",
        r"""$x' = \mathrm{softmax}(b)$, loss $= -x \log x'$. An **autoencoder** rebuilds its input
        $x$ as $x'$. This one has no wires from the input, so the best that its biases can do is to
        give each column's frequencies. It learns conservation.""",
    ),
    "MRF": (
        toy.markov_field,
        "Exact likelihood",
        r"""$x' = \mathrm{softmax}(xW + b)$, loss $= -x \log x' + \lambda W^2 + \lambda b^2$. No
        position is wired to itself, and a **penalty** $\lambda$ keeps weights small. It learns
        coevolution. No formula solves it, but with 27 possible sequences the true likelihood can be
        maximised.""",
    ),
    "Copy": (
        toy.copier,
        "Identity matrix",
        r"""$x' = xW$, loss $= (x' - x)^2$, with $x$ centred and a little noisy. Every wire is
        allowed and there is no handicap, so the answer is $W = I$. It rebuilds everything and
        learns nothing.""",
    ),
    "Gaussian": (
        toy.gaussian,
        "Inverse covariance + I",
        r"""$x' = xW$, loss $= (x' - x)^2 - 2\,\mathrm{tr}\,W$. Rewarding the **trace**, the sum of
        the diagonal, moves the copy to $W = C^{-1} + I$, where $C$ is the covariance. This is
        **DCA**, direct coupling analysis: between positions, *negative* weights mark letters that
        go together.""",
    ),
    "PCA": (
        toy.linear_autoencoder,
        "PCA's two axes, turned",
        r"""$x' = xWW^\top$, loss $= (x' - x)^2$, with $x$ centred. In this **linear autoencoder**
        nine numbers must pass through a **bottleneck** of two. It finds the plane of the first two
        principal components, although any two axes in that plane will do.""",
    ),
    "k-means": (
        toy.categorical_autoencoder,
        "k-means centres",
        r"""$x' = \mathrm{softmax}(-\lVert x - W \rVert^2 / T)\,W^\top$, loss $= (x' - x)^2$. As the
        **temperature** $T$ falls, this **categorical autoencoder** must pick just one of three
        prototypes, so the loss rises a little. Each ends as its cluster's mean: that is
        **k-means**.""",
    ),
}
PIPELINES = {
    "MRF": (
        "One family's<br>alignment",
        "That family alone",
        "One table of weights<br>for each pair",
        "Contacts",
    ),
    "ESM-2": (
        "One sequence",
        "Millions of sequences,<br>partly hidden",
        "Attention, computed<br>for each sequence",
        "Embeddings<br>and contacts",
    ),
    "ESMFold": (
        "One sequence,<br>through ESM-2",
        "Known structures",
        "Attention, and a<br>table of pairs",
        "3-D coordinates",
    ),
    "AlphaFold 2": (
        "An alignment,<br>and templates",
        "Known structures, and<br>masked alignments",
        "Attention along rows,<br>columns and pairs",
        "3-D coordinates",
    ),
    "RoseTTAFold": (
        "An alignment,<br>and templates",
        "Known structures",
        "Three tracks: sequence,<br>pairs and 3-D",
        "3-D coordinates",
    ),
}
PLACES = {
    "MRF": """Everything so far is fitted afresh to one family, so it needs a deep alignment of that
        family. Its weights are a table for each pair of positions, which is almost a contact
        map.""",
    "ESM-2": """A language model shares its weights among all families. **Attention** works out, for
        each sequence, how much each position should listen to each other one, and so stands in for
        the MRF's table.""",
    "ESMFold": """ESMFold puts a folding network on top of ESM-2. It needs no search for relatives,
        which makes it much faster than AlphaFold 2, and on average less accurate.""",
    "AlphaFold 2": """AlphaFold 2 is partly an autoencoder too: in training it fills in hidden
        letters of the alignment. But its main loss compares the coordinates that it builds with
        known structures. **Templates** are known structures of relatives.""",
    "RoseTTAFold": """RoseTTAFold also starts from an alignment. It passes information back and
        forth between three views of the protein: the sequences, a map of pairs, and the
        coordinates.""",
}


def lines() -> None:
    lesson.say(
        """A wiring diagram is a **matrix product**. Each line multiplies the number at its start by
        its **weight**, and each node adds up what arrives. Write the weights as a table *W*, with a
        row for each input and a column for each output, and the outputs are *xW*."""
    )
    with lesson.controls():
        first = slider("Lower input to upper output", "first", -5, 5, 1, -1)
        second = slider("Lower input to lower output", "second", -5, 5, 1, 4)
        weights = toy.small_layer(first, second)
        for name, column in zip(wiring.NODES, weights.T, strict=True):
            lesson.readouts({f"{name} output": wiring.product_sum(toy.INPUTS, column)})
    wires = wiring.product_wiring(toy.INPUTS, weights)
    lesson.pictures({"wiring": wires, "matrix": wiring.product_table(weights)}, (3, 2))
    lesson.try_this(
        "Set the two weights so that the outputs are 8 and 9.",
        """2 and 1: 2×3 + 1×2 = 8, and 2×4 + 1×1 = 9. You have just trained a network. **Gradient
        descent** does the same, by nudging every weight in whichever direction lowers the
        error.""",
    )


def models() -> None:
    above = st.container()
    with lesson.controls():
        train, solved, words = MODELS[choice("Model", "kind", list(MODELS))]
        step = slider("Training step", "step", 0, toy.STEPS, 1, toy.STEPS, play=7)
        fit = lesson.computed(train)
        lesson.readouts({"Gap to the solution": f"{fit.gap(step):.2f}"})
    with above:
        lesson.say(words)
    top = min(abs(fit.solution).max(), STRONGEST_WEIGHT)
    lesson.pictures(
        {
            "wiring": wiring.model_wiring(*fit.training.at(step), top),
            "trained": wiring.weight_table("Trained", fit.learned[step], top),
            "solved": wiring.weight_table(solved, fit.solution, top),
            "loss": parts.progress_curve("Loss", fit.training.losses, step, "Loss"),
        },
        (5, 4.2, 4.2, 3.3),
    )
    lesson.try_this(
        "All six see the same 300 sequences. Which find that positions 1 and 3 are coupled?",
        """The MRF and the Gaussian, in the corner blocks of *W*; PCA and k-means, whose axes and
        prototypes tie K1 to E3, E1 to K3 and L1 to L3. The PSSM has no wires to learn it with, and
        the copy has no need to. What an autoencoder learns is decided by its handicap.""",
    )


def bert() -> None:
    lesson.say(
        """**BERT**'s handicap is a **mask**: hide a residue and predict it from the rest. That is
        pseudo-likelihood again, with a deep network (a **transformer**) for *W*, trained on
        millions of proteins instead of one family. ESM-2 is such a model. *This part needs the
        model.*"""
    )
    found = lesson.computed(guess_ras, lesson.model())
    chances, last = found.chances, FIRST_POSITION + len(found.residues) - 1
    with lesson.controls():
        hidden = slider("Hidden position", "hidden", FIRST_POSITION, last, 1, 16) - FIRST_POSITION
        lesson.readouts(
            {"Hidden residue": found.name(hidden), "Its probability": f"{chances[hidden]:.0%}"}
        )
    lesson.pictures(
        {
            "sequence": language.masked_sequence(found, hidden),
            "guess": language.residue_guesses(found, hidden),
        }
    )
    easiest = int(chances.argmax())
    lesson.try_this(
        "Which residue is the easiest to guess? What would a blind guess score?",
        f"""For ESM-2 {text.literal(lesson.model())} it is {found.name(easiest)}, at
        {chances[easiest]:.0%}. The mean over all positions is {chances.mean():.0%}, against 5% for
        a blind guess. These guesses form a PSSM that was made without any alignment.""",
    )


def folding() -> None:
    above = st.container()
    with lesson.controls():
        name = choice("Model", "family", list(PIPELINES), 3)
    with above:
        lesson.say(PLACES[name])
    lesson.picture("models", language.pipelines(PIPELINES, name))
    lesson.try_this(
        "Your protein has no known relatives. Which of these can still say something about it?",
        """The MRF cannot, and AlphaFold 2 and RoseTTAFold lose their best evidence. ESM-2 and
        ESMFold need one sequence only, though they too do best on families that they met in
        training. Finding and aligning relatives is a slow step of the others, which is why better
        alignment matters.""",
    )


lesson.teach(
    "autoencoders",
    {
        "Lines are weights": lines,
        "Six models": models,
        "BERT (ESM-2)": bert,
        "Where AlphaFold fits": folding,
    },
    "contacts",
)
