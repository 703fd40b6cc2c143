"""The cards of an analysis's clusters."""

from pha_core.analysis.run import Analysis
from pha_core.clustering.cards import Card, CardMaker
from pha_core.clustering.stability import resample, return_rates


def cards_of(run: Analysis, labels: tuple[int, ...]) -> tuple[Card, ...]:
    """The resamples serve every epsilon, so they are drawn once."""
    clusters = run.clusters
    known = run.sequences, run.distances, clusters.labels
    if run.settings.clusterer != "dbscan":
        return CardMaker(*known).cards(labels)
    resamples = run.task(resample, run.distances, run.settings.min_samples).result()
    returns = return_rates(resamples, clusters.labels, clusters.epsilon)
    return CardMaker(*known, run.sweep.hierarchy, returns).cards(labels)
