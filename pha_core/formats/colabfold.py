"""ColabFold's A3M, which may hold the hits of several queries, or several chains side by side."""

import re
from itertools import accumulate, pairwise

from pha_core.errors import InputError
from pha_core.formats.choices import ALL, Part, choose
from pha_core.formats.fasta import entries_of, parse_fasta
from pha_core.formats.ids import first_word
from pha_core.formats.records import Records, match_count, title_notices
from pha_core.formats.text import END_OF_BLOCK
from pha_core.wording import counted, shorten

# The length of each chain, and how many copies of it the complex has.
_CHAINS = re.compile(r"^ *#(\d{1,6}(?:,\d{1,6}){1,25})[\t ]+\d+(?:,\d+)+\s*$", re.MULTILINE)


def parse_blocks(text: str, start: int, part: Part) -> Records:
    """FASTA, or the chosen query or chain of it."""
    titles = title_notices(text, start)
    if chains := _CHAINS.search(text, 0, start):
        records = _chain(parse_fasta(text, start), list(map(int, chains[1].split(","))), part)
    else:
        records = _query(text, start, part) if END_OF_BLOCK in text else parse_fasta(text, start)
    records.notices[:0] = titles
    return records


def _query(text: str, start: int, part: Part) -> Records:
    cuts = [start, *(each.end() for each in re.finditer(END_OF_BLOCK, text)), len(text)]
    queries: dict[str, list[tuple[int, int]]] = {}
    for span in pairwise(cuts):
        for query in entries_of(text, *span)[:1]:
            queries.setdefault(first_word(query.header), []).append(span)
    spans = queries[choose(part, "alignment", dict.fromkeys(queries, "the hits of this query"))]
    return parse_fasta("".join(text[first:last] for first, last in spans), 0)


def _chain(records: Records, lengths: list[int], part: Part) -> Records:
    names = [chr(ord("A") + k) for k in range(len(lengths))]
    offered = {name: counted(size, "residue") for name, size in zip(names, lengths, strict=True)}
    chosen = choose(part, "chain", offered, "joined end to end")
    if chosen == ALL:
        records.notices.append(f"Joined {len(names)} chains end to end, as one protein.")
        return records
    place, bounds = names.index(chosen), [0, *accumulate(lengths)]
    chain = Records("FASTA", [], [], records.notices)
    columns = "(?:[a-z.]*+[^a-z.]){%d}+"
    # An insertion between two chains stays with the first.
    span = re.compile(
        f"{columns % bounds[place]}{'[a-z.]*+' * bool(place)}({columns % lengths[place]}[a-z.]*)"
    )
    for header, row in zip(records.headers, records.rows, strict=True):
        if match_count(row) != bounds[-1] or not (found := span.match(row)):
            raise InputError(
                f"Row {shorten(header)} has {match_count(row):,} match columns, and the first line "
                f"declares chains of {bounds[-1]:,} in all. The file may be cut short or edited."
            )
        if found[1].strip("-"):
            paired = header.split("\t")  # a row that pairs hits names one for each chain
            chain.headers.append(paired[place] if len(paired) == len(names) else header)
            chain.rows.append(found[1])
    chain.notices.append(
        f"Read chain {chosen} of {len(names)}, from the {counted(len(chain.rows), 'row')} "
        "with residues in it."
    )
    return chain
