"""The reference's numbers in an uploaded structure, remembered from one page to the next."""

from threading import Lock

from cachetools import LRUCache, cached

from pha_core.coevolution.mapping import map_chain
from pha_core.coevolution.structure_numbers import own_numbering
from pha_core.errors import InputError, LimitError
from pha_core.formats.structures import Structure, parse_structure
from pha_core.types.numbering import Numbering
from pha_core.types.sequences import Record


@cached(LRUCache(8), lambda data: (hash(data), len(data)), Lock())
def structure_of(data: bytes) -> Structure:
    """A large one takes seconds to read, and each new reference or chain asks for it again."""
    return parse_structure(data)


@cached(LRUCache(256), lambda data, *rest: (hash(data), len(data), *rest), Lock())
def structure_numbering(
    data: bytes, chain: str | None, record: Record, insisting: bool
) -> Numbering:
    """A structure that cannot be read or matched changes nothing. Contacts gives the reason."""
    try:
        chain_map = map_chain(structure_of(data), record.residues, chain)
    except (InputError, LimitError):
        return Numbering.of(record)
    return own_numbering(record, None, chain_map, insisting)
