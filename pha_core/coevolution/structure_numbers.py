"""A sequence numbered as in a structure."""

from contextlib import suppress
from string import ascii_uppercase

import numpy as np

from pha_core.coevolution.mapping import ChainMap
from pha_core.errors import UnavailableError
from pha_core.types.numbering import Numbering
from pha_core.types.sequences import Record

_SAME_PROTEIN = 0.95  # identity, which leaves room for engineered mutations


def own_numbering(
    record: Record,
    first: int | None = None,
    chain_map: ChainMap | None = None,
    insisting: bool = False,
) -> Numbering:
    """On from `first`, or else by the range in its name, or else as in a structure of the same
    protein. If `insisting`, the structure may be a relative's, and comes before the name."""
    own = Numbering.of(record, first)
    if chain_map and own.source in ("record", "name" if insisting else ""):
        with suppress(UnavailableError):
            theirs = numbered_by_chain(record, chain_map)
            return theirs if insisting or _speaks_for(chain_map, theirs) else own
    return own


def numbered_by_chain(record: Record, chain_map: ChainMap) -> Numbering:
    """Residues that the chain lacks count on from their neighbours, with insertion codes where
    the numbers run out."""
    chain = chain_map.chain
    known = {
        position: (int(chain.numbers[k]), chain.insertion_codes[k].strip().upper())
        for position, k in enumerate(chain_map.residues.tolist())
        if k >= 0
    }
    numbers = [number for number, _ in known.values()]
    if not known or numbers != sorted(numbers) or len(set(known.values())) < len(known):
        raise UnavailableError(f"The residue numbers of chain {chain.name} are not in order.")
    first, taken, following = min(known), set(known.values()), iter(numbers[1:])
    places = [(numbers[0] - first + k, "") for k in range(first)] + [known[first]]
    ceiling = next(following, None)
    for position in range(first + 1, len(record)):
        number = places[-1][0]
        if position in known:
            places.append(known[position])
            ceiling = next(following, None)
        elif ceiling is None or number + 1 < ceiling:
            places.append((number + 1, ""))
        else:
            codes = (a + b for a in ("", *ascii_uppercase) for b in ascii_uppercase)
            if not (code := next((k for k in codes if (number, k) not in taken), "")):
                raise UnavailableError(f"Chain {chain.name} has no numbers for a long insertion.")
            places.append((number, code))
            taken.add((number, code))
    every, codes_used = zip(*places, strict=True)
    return Numbering(
        record.id,
        record.residues,
        np.array(every),
        "structure",
        codes_used if any(codes_used) else (),
    )


def _speaks_for(chain_map: ChainMap, numbering: Numbering) -> bool:
    """Whether the chain's numbers are the protein's own. Those of a relative are not, nor those of
    a model of one part that starts again from 1."""
    restarted = chain_map.chain.numbers[0] == 1 and numbering.numbers[0] < 1
    return chain_map.identity >= _SAME_PROTEIN and not restarted
