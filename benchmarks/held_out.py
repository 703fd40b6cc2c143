"""Analyses whose feature head was fitted without the family at hand."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.references import Family, assign_folds, read_families, words_of
from pha_core import Analysis, Sequences
from pha_core.embedding.collecting import collect_embeddings
from pha_core.embedding.head import FeatureHead


def fold_head_path(work: Path, model: str, fold: int) -> Path:
    return work / f"{model}-without-fold-{fold}.safetensors"


class HeldOut:
    """The heads that `fit_head` left in `work` after fitting them to the `training` folder."""

    def __init__(self, training: Path, work: Path, model: str) -> None:
        families = read_families(training)
        self.model, self._folds = model, assign_folds(families)
        self._words = [words_of(family) for family in families]
        self._heads = {
            fold: FeatureHead.load(fold_head_path(work, model, fold)) for fold in self._folds
        }

    def fold_of(self, family: Family) -> int:
        """The fold that shares most with the family: its own, if it is a training family."""
        words = words_of(family)
        return int(np.bincount(self._folds, [len(words & each) for each in self._words]).argmax())

    def analysis(self, sequences: Sequences, family: Family, **settings: Any) -> Analysis:
        run = Analysis(sequences, model=self.model, **settings)
        return with_head(run, self._heads[self.fold_of(family)])


def with_head(run: Analysis, head: FeatureHead) -> Analysis:
    """A fresh analysis like `run`, but for its head."""
    run = Analysis(run.sequences, run.settings)
    embedder = replace(run.embedder, head=head)
    stage = Analysis.centre_embeddings if run.aligns_by_centres else Analysis.embeddings
    run.store.put(stage.task(run).key, collect_embeddings(run.centres.chosen, embedder))
    return run
