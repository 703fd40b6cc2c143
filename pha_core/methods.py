"""Results and methods in words, ready for a paper."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pha_core.alignment.editing import Editor
from pha_core.alignment.engine.centres import LEAST_IDENTITY
from pha_core.analysis import Analysis
from pha_core.clustering.clusters import Clusters
from pha_core.limits import MAX_ALL_PAIRS, MOST_ALIGNED_BY_CLUSTER
from pha_core.settings import Settings
from pha_core.wording import UNSEEN, counted

if TYPE_CHECKING:
    from pha_core.workspace import Options

_REFERENCES = {
    "pha": "Persistent Homology Alignment (PHA): Replacing Multiple Sequence Alignments using "
    "ESM-2 and Persistent Homology. Online article.",
    "vcmsa": "McWhite CD, Armour-Garb I, Singh M (2023). Leveraging protein language models for "
    "accurate multiple sequence alignments. Genome Research 33:1145-1153.",
    "esm": "Lin Z, et al. (2023). Evolutionary-scale prediction of atomic-level protein structure "
    "with a language model. Science 379:1123-1130.",
    "persistence": "Edelsbrunner H, Letscher D, Zomorodian A (2002). Topological persistence and "
    "simplification. Discrete & Computational Geometry 28:511-533.",
    "gudhi": "Maria C, Boissonnat JD, Glisse M, Yvinec M (2014). The Gudhi library: simplicial "
    "complexes and persistent homology. Mathematical Software - ICMS 2014, 167-174.",
    "dbscan": "Ester M, Kriegel HP, Sander J, Xu X (1996). A density-based algorithm for "
    "discovering clusters in large spatial databases with noise. Proceedings of KDD-96, 226-231.",
    "probcons": "Do CB, Mahabhashyam MSP, Brudno M, Batzoglou S (2005). ProbCons: probabilistic "
    "consistency-based multiple sequence alignment. Genome Research 15:330-340.",
    "hmmer": "Eddy SR (2011). Accelerated profile HMM searches. PLoS Computational Biology "
    "7:e1002195.",
    "nj": "Saitou N, Nei M (1987). The neighbor-joining method: a new method for reconstructing "
    "phylogenetic trees. Molecular Biology and Evolution 4:406-425.",
    "scoredist": "Sonnhammer ELL, Hollich V (2005). Scoredist: a simple and robust protein "
    "sequence distance estimator. BMC Bioinformatics 6:108.",
    "logo": "Schneider TD, Stephens RM (1990). Sequence logos: a new way to display consensus "
    "sequences. Nucleic Acids Research 18:6097-6100.",
    "gremlin": "Kamisetty H, Ovchinnikov S, Baker D (2013). Assessing the utility of "
    "coevolution-based residue-residue contact predictions in a sequence- and structure-rich era. "
    "PNAS 110:15674-15679.",
    "apc": "Dunn SD, Wahl LM, Gloor GB (2008). Mutual information without the influence of "
    "phylogeny or entropy dramatically improves residue contact prediction. Bioinformatics "
    "24:333-340.",
}
_CITATION = re.compile(rf"\[({'|'.join(_REFERENCES)})\]")


@dataclass(frozen=True)
class Methods:
    """The paragraph cites `references` by number, from 1."""

    paragraph: str
    references: tuple[str, ...]

    def __str__(self) -> str:
        numbered = (f"{number}. {each}\n" for number, each in enumerate(self.references, 1))
        return f"{self.paragraph}\n\n{''.join(numbered)}"


def describe_choice(epsilon: float, settings: Settings) -> str:
    """What decided the clusters. The epsilon has every digit needed to type it again."""
    if settings.clusterer != "dbscan":
        return f"by {settings.clusterer}"
    return f"at {'the suggested ' if settings.epsilon is None else ''}epsilon {epsilon:.15g}"


def describe_clusters(clusters: Clusters, settings: Settings) -> str:
    scope = " without the noise" * bool(clusters.noise_count and clusters.silhouette is not None)
    silhouette = "undefined" if clusters.silhouette is None else f"{clusters.silhouette:.3f}"
    return (
        f"{clusters.describe()} {describe_choice(clusters.epsilon, settings)}; "
        f"the silhouette{scope} is {silhouette}."
    )


def describe_alignment(run: Analysis) -> str:
    alignment = run.alignment
    size = f"Aligned {counted(len(alignment), 'sequence')} in {counted(alignment.width, 'column')}"
    if run.edited:
        return f"{size}, with {counted(run.edited.edits.done, 'edit')} by hand."
    if run.aligns_by_cluster:
        return f"{size}, clustered {describe_choice(run.clusters.epsilon, run.settings)}."
    if len(run.sequences) <= MOST_ALIGNED_BY_CLUSTER:
        return f"{size}. With so many, clusters play a part only if you choose an epsilon."
    return f"{size}. Past {MOST_ALIGNED_BY_CLUSTER} sequences, clusters and epsilon play no part."


def methods_of(
    run: Analysis,
    views: Collection[str] = (),
    options: "Options | None" = None,
    steps: Sequence[str] = (),
    origin: str = "",
    preparation: Sequence[str] = (),
) -> Methods:
    """What `run` does, and how the named `views` of a report were made. The model is not run.

    Sentences on the sequences' `preparation` come first, and those on further `steps` last.
    `origin` says how a kept alignment came about, if it was not simply supplied.
    """
    from pha_core.project.provenance import provenance_of
    from pha_core.workspace import Options

    provenance, settings = provenance_of(run), run.settings
    sentences = [
        f"We analysed {counted(len(run.sequences), 'protein sequence')} with PHA "
        f"{provenance.versions.get('pha', '')}, which implements Persistent Homology Alignment "
        "[pha], an adaptation of vcMSA [vcmsa].",
        *preparation,
    ]
    if not run.kept_alignment or settings.distance_kind.needs_model or "variants" in views:
        revision = provenance.model_revision
        sentences.append(
            f"Residues were embedded with ESM-2 [esm] ({provenance.model}"
            f"{f', revision {revision[:10]}' if revision else ''})."
        )
    if not run.kept_alignment or len(run.sequences) <= MAX_ALL_PAIRS:
        sentences.append(f"Sequences were compared by {_distance(settings)}.")
        sentences += [_fragments(run), _clustering(run)]
    sentences += [origin if origin and run.kept_alignment else _aligning(run), _editing(run)]
    sentences += (options or Options()).sentences(views)
    sentences += steps
    text = " ".join(filter(None, sentences))
    cited = list(dict.fromkeys(_CITATION.findall(text)))
    paragraph = _CITATION.sub(lambda match: f"[{cited.index(match[1]) + 1}]", text)
    return Methods(paragraph.replace(UNSEEN, ""), tuple(_REFERENCES[key] for key in cited))


def _distance(settings: Settings) -> str:
    if settings.distance != "wasserstein":
        return settings.distance_kind.phrase
    norm = "the maximum norm" if settings.norm == math.inf else f"the {settings.norm:g}-norm"
    layer = "the last hidden state but one" if settings.layer is None else None
    return (
        f"the Wasserstein distance (order {settings.order:g}, {norm}) between the "
        f"H{settings.dimension} persistence diagrams [persistence] of "
        f"{layer or f'hidden state {settings.layer}'}"
        f"{', start and end tokens included' if settings.keep_end_tokens else ''}"
        f"{', computed with GUDHI [gudhi]' if settings.dimension else ''}"
    )


def _clustering(run: Analysis) -> str:
    settings = run.settings
    clusters = run.clusters if Analysis.clusters.task(run).ready else None
    outcome = f", which gave {clusters.describe()}" if clusters else ""
    if settings.clusterer != "dbscan":
        name = "k-means" if settings.clusterer == "kmeans" else "agglomerative clustering"
        return f"They were grouped by {name}{outcome}."
    epsilon = clusters.epsilon if clusters else settings.epsilon
    value = f"epsilon {epsilon:.15g}" if epsilon else "epsilon"
    chosen = "" if settings.epsilon else " as suggested by the gaps among the distances"
    return (
        f"They were clustered with DBSCAN [dbscan] ({value}{chosen}, min_samples "
        f"{settings.min_samples}){outcome}."
    )


def _aligning(run: Analysis) -> str:
    if run.kept_alignment:
        return f"The alignment was supplied{'' if run.edited else ' and was not changed'}."
    if run.edited:
        run = _before_edits(run, run.edited)
    hits = (
        "posterior probabilities over order-preserving matchings of their embeddings"
        if run.settings.hits == "posterior"
        else f"the cosine similarity of their embeddings (at least {run.settings.cosine_threshold})"
    )
    letters = run.aligns_by_centres * (
        f" Sequences that were at least {LEAST_IDENTITY:.0%} identical to a longer one, and "
        "plainly paired with it, were not embedded but added by BLOSUM62."
    )
    order = "first within clusters and then between them"
    return (
        f"Residues were paired by {hits}, made consistent across representative sequences "
        "[probcons], and merged into columns, "
        f"{order if run.aligns_by_cluster else 'the most alike sequences first'}.{letters} "
        f"{_families(run)}"
    ).strip()


def _families(run: Analysis) -> str:
    if run.settings.one_family:
        return "All sequences were overlaid as one family."
    count = run.alignment.coverage.family_count if Analysis.alignment.task(run).ready else 1
    return (count > 1) * (
        f"They formed {count:,} groups that matched each other no better than chance, and each "
        "was given columns of its own."
    )


def _fragments(run: Analysis) -> str:
    if run.settings.distance_kind.per_difference is None or len(run.sequences) > MAX_ALL_PAIRS:
        return ""
    return "A fragment took the distances of the longer sequence that it matched best." * bool(
        (run.parents.rows >= 0).any()
    )


def _before_edits(run: Analysis, edited: Editor) -> Analysis:
    """The analysis whose alignment was edited. Sequences and settings may have changed since."""
    return Analysis(edited.first_sequences, edited.edits.made_with, store=run.store)


def _editing(run: Analysis) -> str:
    if not run.edited:
        return ""
    sentences = [f"It was then edited by hand ({counted(run.edited.edits.done, 'edit')})."]
    then = run.edited.edits.made_with
    if then and then.replace(device=run.settings.device) != run.settings:
        differing = [
            f"{name} {'at its default' if value is None else value}"
            for name, value in vars(then).items()
            if name != "device" and value != getattr(run.settings, name)
        ]
        sentences.append(
            f"The alignment that was edited had been made with {', '.join(differing)}."
        )
    if then and (late := len(set(run.sequences.ids) - set(run.edited.first_sequences.ids))):
        sentences.append(f"We added {counted(late, 'sequence')} to it after editing began.")
    return " ".join(sentences)
