"""The reference's numbers in an uploaded structure, remembered from one page to the next."""

from threading import Lock

from cachetools import LRUCache, cached

from pha_core.coevolution.mapping import map_chain
from pha_core.coevolution.structure_numbers import numbered_by_chain, speaks_for
from pha_core.errors import PhaError
from pha_core.formats.structures import parse_structure
from pha_core.types.numbering import Numbering
from pha_core.types.sequences import Record


@cached(LRUCache(256), lambda data, *rest: (hash(data), len(data), *rest), Lock())
def structure_numbering(
    data: bytes, chain: str | None, record: Record
) -> tuple[Numbering | None, bool]:
    """None if the structure cannot number it; and whether these are the protein's own numbers."""
    try:
        chain_map = map_chain(parse_structure(data), record.residues, chain)
        numbering = numbered_by_chain(record, chain_map)
    except PhaError:
        return None, False
    return numbering, speaks_for(chain_map, numbering)
