"""The chains as the finder reads them. In a large family, most borrow from a close relative."""

from dataclasses import replace

import numpy as np

from pha_core import limits
from pha_core.alignment.engine.centres import Centres, choose_centres
from pha_core.distances.fragments import Parents
from pha_core.pairs.encoding import Encoded, Encoder
from pha_core.pairs.letter_posterior import letter_posterior
from pha_core.pairs.masking import uninformative
from pha_core.runtime.compute import thread_map
from pha_core.types.sequences import Sequences

MOST_READ_IN_FULL = 400


def read_chains(
    sequences: Sequences, parents: Parents, encoder: Encoder, model: str
) -> list[Encoded]:
    """The centres are those of the aligner, which may have left their encodings in the cache."""
    large = len(sequences) > MOST_READ_IN_FULL
    centres = choose_centres(sequences, parents) if large else Centres.everyone(sequences)
    own = np.union1d(centres.rows, np.flatnonzero(centres.pieces)).tolist()
    limits.check_job(sequences.select(own), model, "embeddings")
    read = dict(zip(own, encoder.encode(sequences.residues[row] for row in own), strict=True))

    def chain(row: int) -> Encoded:
        if row in read:
            return read[row]
        return borrowed(sequences.residues[row], read[centres.leaders[row]])

    return thread_map(chain, range(len(sequences)), "Pairing the other sequences by their letters")


def borrowed(residues: str, centre: Encoded) -> Encoded:
    """Each residue reads as its partner in the centre. One that has none, or is in a tag, matches
    nothing. There are no sketches."""
    chain = replace(centre.cut(0, 0), residues=residues)
    probabilities = letter_posterior(chain.letters, centre.letters)
    partners, masked = probabilities.argmax(axis=1), uninformative(residues)
    features, traits = centre.features[partners], centre.traits[partners]
    blank = masked | (probabilities.max(axis=1) < 0.5)
    level, _, weight = traits.T
    features[blank], level[blank], weight[masked] = 0, level[blank].clip(max=0), 0
    return replace(chain, features=features, traits=traits)
