"""3. From hits to columns."""

import streamlit as st

from pha_core.lessons import hits, twilight
from pha_core.lessons.figures import hits as draw
from pha_core.lessons.figures.columns import STAGES, stage_figure
from pha_core.ui.learn import lesson
from pha_core.ui.learn.controls import choice, slider

EVIDENCE: dict[str, tuple[hits.Evidence, str]] = {
    "Cosine alone": ("cosine", "Cosine similarity"),
    "Chain order": ("order", "Probability of pairing"),
    "Votes too": ("votes", "Probability after the votes"),
}
STAGE_WORDS = {
    "Hits": """Each line is a reciprocal best hit between A and B. The letters need not agree,
        because it is the vectors that are compared: K finds R, and D finds E. A **strong** hit has
        a cosine of at least 0.7 here; PHA itself weighs hits by their probability.""",
    "Network": """Do the same for every pair of sequences, and the hits form a **network**. Residues
        that belong in one column are all linked to each other. One link, from W to W, runs across
        the rest: those two are alike by chance.""",
    "Guideposts": """Join residues along strong hits, strongest first, but never two of one
        sequence. Each group is a candidate **guidepost**: a column that we are sure of. Grey
        residues have no strong hit, and wait.""",
    "Cycle": """Draw an arrow from each group to the next along every sequence. A says that W comes
        before L, and D that it comes after. The arrows form a **cycle**, which no order of columns
        can satisfy, so its most weakly supported group is **refused**.""",
    "Order": """What is left is a **DAG**, a directed acyclic graph: no path of arrows returns to
        its start. A **topological sort** lines the groups up so that every arrow points forwards.
        That is the order of the columns.""",
    "Columns": """Last, weaker hits **place** the waiting residues between the guideposts, and one
        with no partner there gets a column of its own. PHA does this inside each cluster of
        sequences first, and then merges the clusters' alignments in the same way.""",
}


def zone() -> None:
    lesson.say(
        """**Identity** is the share of aligned letters that agree. An aligner finds some even in
        unrelated proteins. In the **twilight zone**, about 20 to 35%, relatives usually still fold
        alike, but their letters barely show it. Here, simulated pairs are aligned by BLOSUM62, the
        usual table of letter scores."""
    )
    found = lesson.computed(twilight.twilight)
    with lesson.controls():
        identity = slider("True identity of the relatives", "identity", 10, 80, 5, 50, "%%")
        lesson.readouts(
            {
                "Rightly paired": f"{found.right[identity]:.0f}%",
                "Could pass for unrelated": f"{found.mistakable(identity):.0%}",
            }
        )
    lesson.pictures(
        {
            "identities": draw.identity_histogram(found, identity),
            "accuracy": draw.accuracy_curve(found, identity),
        }
    )
    lesson.try_this(
        "Lower the identity until the two heaps meet. Why is the unrelated heap not at 6%?",
        """Two random letters agree about one time in 17, but the aligner slides the sequences and
        opens gaps to collect agreements, which gives about 16%. The heaps meet in the twilight
        zone. To align there, compare what the model knows about each residue, not just its
        letter.""",
    )


def best_hits() -> None:
    lesson.say(
        """**Cosine similarity** is 1 when two residues' vectors point the same way. Two residues
        that are each other's most similar are a **reciprocal best hit**. PHA first weighs each pair
        by how well it fits in **chain order** with the rest, then lets other sequences
        **vote**."""
    )
    with lesson.controls():
        noise = slider("Noise in the simulated vectors", "drift", 0.2, 2.4, 0.2, 1.0)
        evidence, title = EVIDENCE[choice("Evidence", "evidence", list(EVIDENCE))]
        found = lesson.computed(hits.pair_hits, noise, evidence)
        lesson.readouts(
            {"Right": f"{found.right.sum()} of {found.true_count}", "Wrong": (~found.right).sum()}
        )
    lesson.pictures(
        {"similarity": draw.hit_matrix(found, title), "hits": draw.hit_lines(found)}, (2, 3)
    )
    lesson.try_this(
        "Set the noise to 2, where cosines alone are almost useless. Then add chain order.",
        """Most of the true pairs return. One weak similarity proves nothing, but a run of them
        along a diagonal is unlikely by chance. Votes add more: if A's residue pairs with one of C,
        and that one with B's, the pair of A and B gains support.""",
    )


def columns() -> None:
    above = st.container()
    with lesson.controls():
        stage = choice("Step", "stage", STAGES)
    with above:
        lesson.say(STAGE_WORDS[stage])
    lesson.picture("stage", stage_figure(lesson.computed(hits.four_sequences), stage))
    lesson.try_this(
        "The W of A and the W of D are a strong hit. Why do they end in different columns?",
        """Putting them together would break three guideposts that all four sequences support. A hit
        says only that two residues are alike; an alignment must also keep every sequence in
        order.""",
    )


lesson.teach(
    "hits",
    {"The twilight zone": zone, "Best hits": best_hits, "Network to columns": columns},
    "alignment",
)
