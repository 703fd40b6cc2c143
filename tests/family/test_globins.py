"""A known case: haemoglobin is a tetramer, and myoglobin a monomer with no use for its contacts."""

import numpy as np
from scipy.stats import mannwhitneyu

from pha_core.examples import open_example
from pha_core.family.logo import ColumnNumbering
from pha_core.family.phylogeny import bootstrap, phylogeny
from pha_core.family.specificity import specificity
from pha_core.family.weights import sequence_weights

# Residues of the alpha chain at the sliding alpha1-beta2 contact (Baldwin and Chothia 1979).
CONTACT = {37, 38, 40, 41, 42, 44, 91, 92, 93, 94, 95, 96, 97, 140, 141}


def test_globins_part_by_chain_and_differ_at_the_subunit_contact():
    alignment = open_example("globins").analysis().replace(model="8M").alignment
    chains = np.array([("MYG", "HBA", "HBB").index(n[:3].replace("E", "B")) for n in alignment.ids])

    tree = bootstrap(alignment, replicates=200).annotate(phylogeny(alignment).tree)
    whole = tree.sizes == np.append(np.bincount(chains), 0)[tree.shared_labels(chains)]
    assert whole.sum() == 3
    assert tree.support[whole].min() >= 0.5

    alpha = ColumnNumbering.of(alignment, alignment.ids.index("HBA_PONPY"))
    at_contact = np.isin(alpha.index + 1, [*CONTACT])
    found = specificity(alignment.codes, np.minimum(chains, 1), sequence_weights(alignment.codes))
    assert {"L91", "V93", "D94", "N97"} <= {alpha.names[column] for column in found.top()}
    found = specificity(alignment.codes, chains, sequence_weights(alignment.codes))
    elsewhere = ~at_contact & (alpha.index >= 0)
    test = mannwhitneyu(found.scores[at_contact], found.scores[elsewhere], alternative="greater")
    assert test.pvalue < 0.01
