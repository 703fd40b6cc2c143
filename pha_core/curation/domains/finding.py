"""Domains, one at a time: divide a stretch until it is one, then collect all its copies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from pha_core import limits
from pha_core.alignment.engine.centres import longest_first
from pha_core.curation.domains.background import evalue_above_background
from pha_core.curation.domains.boundaries import (
    SHORTEST,
    Meeting,
    Span,
    central,
    division,
    first_repeat,
    follows,
    linker_length,
    shared_part,
)
from pha_core.curation.domains.reading import read_chains
from pha_core.curation.domains.result import Copy, Domains
from pha_core.curation.domains.stretches import Copies, Stretch, tidied
from pha_core.distances.fragments import Parents
from pha_core.errors import SettingsError
from pha_core.pairs.encoding import Encoded, Encoder, Scorer
from pha_core.pairs.letters import Words
from pha_core.pairs.local import Chains, best_scores
from pha_core.pairs.match import Match
from pha_core.pairs.matches import MAX_EVALUE, Probe
from pha_core.pairs.parents import find_parents
from pha_core.pairs.significance import bits_needed, evalue
from pha_core.progress import report
from pha_core.runtime.arrays import offsets_of, spread_over
from pha_core.search.profile import Member, Profile
from pha_core.settings import Settings
from pha_core.types.sequences import Sequences, first_copies

_MOST_WITNESSES, _MOST_IN_PROFILE, _ROUNDS = 60, 32, 3
_FEWEST_TYPICAL, _TYPICAL, _FEWEST_QUESTIONS, _MOSTLY = 4, 24, 3, 0.6
_LONGEST_INSERTION = 150
_CLOSE_BITS = 40
_FRAGMENT_IDENTITY, _WHOLE = 0.9, 0.75
_LONGEST_COMPLETION, _LOOSE_END = 40, 8


Found = dict[Stretch, list[Match]]


def domains_of(sequences: Sequences, settings: Settings, max_evalue: float = MAX_EVALUE) -> Domains:
    """Identical sequences count once, and the order of the input changes nothing."""
    if not 0 < max_evalue <= 1:
        raise SettingsError(f"max_evalue must be above 0 and at most 1, not {max_evalue!r}.")
    limits.check_all_pairs(len(sequences))
    longest = sequences[int(sequences.lengths.argmax())]
    limits.check_length(longest.id, len(longest))
    firsts = sequences.select(longest_first(sequences, np.unique(first_copies(sequences))))
    distinct, parents, encoder = firsts.residues, find_parents(firsts), Encoder.of(settings)
    chains = read_chains(firsts, parents, encoder, settings.model)
    found = tidied(Finder(chains, parents, encoder.scorer, max_evalue).domains(), chains)
    found.sort(key=lambda copies: (-len({each.row for each in copies}), -len(copies)))
    held: dict[str, list[tuple[Stretch, int, float]]] = {residues: [] for residues in distinct}
    for number, copies in enumerate(found, 1):
        for stretch, expected in copies.items():
            held[distinct[stretch.row]].append((stretch, number, expected))
    every = (
        Copy(record.id, number, stretch.start + 1, stretch.stop, expected)
        for record in sequences
        for stretch, number, expected in sorted(held[record.residues])
    )
    return Domains(sequences, tuple(every), settings.model, max_evalue)


class Finder:
    """Finds each domain as its copies with their E-values. No residue is in two of them."""

    def __init__(
        self, chains: Sequence[Encoded], parents: Parents, scorer: Scorer, max_evalue: float
    ) -> None:
        self._chains, self._scorer, self._max_evalue = chains, scorer, max_evalue
        self._fragments = (parents.identities >= _FRAGMENT_IDENTITY).tolist()
        self._residues, self._done = sum(map(len, chains)), 0
        self._free = [Stretch(row, 0, len(each)) for row, each in enumerate(chains)]

    def domains(self) -> list[Copies]:
        tried, pending, domains = set[Stretch](), list[Stretch](), list[Copies]()
        while True:
            self._free = [each for each in self._free if each.length >= SHORTEST]
            untried = [each for each in self._free if each not in tried]
            self._done = self._residues - sum(each.length for each in untried)
            if not pending and not untried:
                return domains
            seed = pending.pop() if pending else max(untried, key=lambda each: each.length)
            seed = max(self._free_within(seed), key=lambda each: each.length, default=seed)
            if seed in tried or seed.length < SHORTEST or not self._free_within(seed):
                continue
            tried.add(seed)
            self._report()
            verdict = self._examine(seed)
            if not isinstance(verdict, Stretch):
                pending += verdict
                continue
            copies, probe = self._copies(verdict)
            if not copies:
                continue
            earlier, (start, stop) = self._known(probe, domains)
            if stop - start < _WHOLE * verdict.length - SHORTEST / 2:
                pending += verdict.around(start, stop)
                continue
            self._take(copies)
            if earlier:
                earlier |= copies
            else:
                domains.append(copies)

    def _examine(self, seed: Stretch) -> Stretch | list[Stretch]:
        """The one domain that it is, or else the parts to look at in its place, the last first."""
        own = self._read(seed)
        if repeat := first_repeat(own, self._scorer):
            return seed.around(*repeat)
        probe = Probe.of(own, self._scorer)
        found = self._sifted(probe, seed, self._search(probe, self._others(seed), _MOST_WITNESSES))
        meetings = [Meeting(own, k.length, self._fragments[k.row]) for k, own in found.items()]
        if not meetings:
            return []
        if sides := division(seed.length, meetings):
            return sorted((seed.part(*side) for side in sides), key=lambda each: each.length)
        start, stop = shared_part(seed.length, meetings)
        if max(start, seed.length - stop) > _LOOSE_END:
            return seed.around(start, stop)
        matches = [match for each in meetings if not each.fragment for match in each.matches]
        before = linker_length([each.query_start for each in matches]) * (seed.start > 0)
        after = linker_length([seed.length - each.query_stop for each in matches])
        after *= seed.stop < len(self._chains[seed.row])
        return seed.part(before, seed.length - after)

    def _copies(self, seed: Stretch) -> tuple[Copies, Probe]:
        """Each round searches with a profile of the copies so far. The last is returned too."""
        own, targets = self._read(seed), self._others(seed)
        probe, found = Probe.of(own, self._scorer), Found()
        for _ in range(_ROUNDS):
            before = sum(map(len, found.values()))
            for target, matches in self._sifted(probe, seed, self._search(probe, targets)).items():
                if _covered(matches) >= 0.9 * _covered(found.get(target, [])):
                    found[target] = matches
            every = [(target, match) for target, matches in found.items() for match in matches]
            if len(every) == before:
                break
            chosen = (every[k] for k in spread_over(np.arange(len(every)), _MOST_IN_PROFILE))
            members = [Member(self._read(target), match.pairs) for target, match in chosen]
            probe = replace(probe, track=Profile(own, members).track)
        copies = {
            copy: expected
            for target, matches in found.items()
            for copy, expected in _completed(target, matches, seed.length)
        }
        return copies and copies | {seed: min(copies.values())}, probe

    def _known(self, probe: Probe, domains: list[Copies]) -> tuple[Copies | None, Span]:
        """The earlier domain that the probe holds, if any, and where.

        Among many residues, the matches of a remote subfamily pass for chance one by one. Whether
        it matches the typical copy of a domain is one question, however large the set.
        """
        length, best, most = len(probe.query), None, 0.0
        asked = [each for each in domains if len(each) >= _FEWEST_TYPICAL]
        limit = self._max_evalue / max(len(asked), _FEWEST_QUESTIONS)
        for copies in asked:
            some = [*map([*copies].__getitem__, spread_over(np.arange(len(copies)), _TYPICAL))]
            self._report()
            paths = [probe.by_features(self._read(each), 0, each.length) for each in some]
            spans = [
                pairs[[0, -1], 0] + (0, 1)
                for copy, (bits, pairs) in zip(some, paths, strict=True)
                if evalue(bits, length * copy.length) <= limit
                and len(pairs) >= _MOSTLY * copy.length
            ]
            if (share := len(spans) / len(some)) >= 0.5 and share > most:
                best, most = (copies, central(spans)), share
        return best or (self._same_as(probe, domains), (0, length))

    def _same_as(self, probe: Probe, domains: list[Copies]) -> Copies | None:
        """The profile of a large domain holds only some copies, and can miss a subfamily. That
        one's own profile then matches several of them from end to end."""
        length, best, most = len(probe.query), None, 1
        for copies in (each for each in domains if len(each) > _MOST_IN_PROFILE):
            alike = [k for k in copies if _WHOLE * k.length <= length <= k.length / _WHOLE]
            some = [alike[k] for k in spread_over(np.arange(len(alike)), _MOST_WITNESSES)]
            found = self._search(probe, some).items()
            whole = sum(_covered(own) >= _WHOLE * max(k.length, length) for k, own in found)
            if whole > most:
                best, most = copies, whole
        return best

    def _search(self, probe: Probe, targets: list[Stretch], most: int | None = None) -> Found:
        """The matches in each target that has any, in its order; or in `most` of them."""
        if not targets:
            return {}
        query, read = probe.query, [*map(self._read, targets)]
        space, lengths = len(query) * self._residues, [*map(len, read)]
        joined = Encoded.joined(read)
        scores = best_scores(probe.track, Chains.end_to_end(joined.track, lengths), probe.rules)
        seeded = Words(query.letters, query.weights).seeded(joined.letters, offsets_of(lengths))
        passed = np.flatnonzero(probe.curve(scores) >= bits_needed(self._max_evalue, space))
        rows, by_letters, found = np.union1d(passed, seeded), set(seeded.tolist()), Found()
        for row in spread_over(rows, most or len(targets)).tolist():
            self._report()
            matches = probe.matches(read[row], space, self._max_evalue, row in by_letters)
            least = min(SHORTEST, 0.8 * len(query))
            if kept := [each for each in matches if len(each) >= least]:
                found[targets[row]] = sorted(kept, key=lambda each: each.target_start)
        return found

    def _sifted(self, probe: Probe, seed: Stretch, found: Found) -> Found:
        """A further match in a chain must be more than what all parts of that protein share."""
        best = {seed.row: np.inf}
        for target, matches in found.items():
            best[target.row] = max(best.get(target.row, 0), *(each.bits for each in matches))

        # Close relatives each offer the same false repeat, and one would let the others in.
        close = {row for row, bits in best.items() if bits >= _CLOSE_BITS}

        def stands_out(target: Stretch, match: Match) -> bool:
            own = probe.track.cut(match.query_start, match.query_stop)
            other = self._read(target).track.cut(match.target_start, match.target_stop)
            tries = len(close) if target.row in close else 1
            space = len(probe.query) * len(self._chains[target.row]) * tries
            return evalue_above_background(own, other, self._scorer, space) <= self._max_evalue

        kept = {
            k: [each for each in own if each.bits == best[k.row] or stands_out(k, each)]
            for k, own in found.items()
        }
        return {target: own for target, own in kept.items() if own}

    def _report(self) -> None:
        report("Finding domains", self._done, self._residues)

    def _read(self, stretch: Stretch) -> Encoded:
        return self._chains[stretch.row].cut(stretch.start, stretch.stop)

    def _free_within(self, seed: Stretch) -> list[Stretch]:
        overlaps = (
            Stretch(seed.row, max(seed.start, each.start), min(seed.stop, each.stop))
            for each in self._free
            if each.row == seed.row
        )
        return [each for each in overlaps if each.length > 0]

    def _others(self, seed: Stretch) -> list[Stretch]:
        return [rest for each in self._free for rest in _without(each, [seed])]

    def _take(self, copies: Copies) -> None:
        rows = {row: [*own] for row, own in groupby(sorted(copies), lambda each: each.row)}
        self._free = [
            rest for each in self._free for rest in _without(each, rows.get(each.row, []))
        ]


def _covered(matches: Sequence[Match]) -> int:
    return sum(each.target_stop - each.target_start for each in matches)


def _without(stretch: Stretch, taken: Sequence[Stretch]) -> list[Stretch]:
    """What is left, if it could hold a domain. `taken` are in order."""
    row, start, stop = stretch
    inside = [each for each in taken if each.row == row and start <= each.start < stop]
    starts, stops = [start, *(e.stop for e in inside)], [*(e.start for e in inside), stop]
    return [Stretch(row, a, b) for a, b in zip(starts, stops, strict=True) if b - a >= SHORTEST]


def _completed(
    target: Stretch, matches: Sequence[Match], length: int
) -> Iterator[tuple[Stretch, float]]:
    """Matches that an insertion parts are one copy. A local match frays at its ends, so each copy
    gains what it lacks of the domain's `length`, as far as there is room."""
    runs = [[matches[0]]]
    for match in matches[1:]:
        last = runs[-1][-1]
        if follows(last, match) and match.target_start - last.target_stop <= _LONGEST_INSERTION:
            runs[-1].append(match)
        else:
            runs.append([match])
    free_from = 0
    for run, free_to in zip(
        runs, [*(each[0].target_start for each in runs[1:]), target.length], strict=True
    ):
        start = run[0].target_start - min(run[0].query_start, _LONGEST_COMPLETION)
        stop = run[-1].target_stop + min(length - run[-1].query_stop, _LONGEST_COMPLETION)
        start, free_from = max(start, free_from), min(stop, free_to)
        yield target.part(start, free_from), min(each.evalue for each in run)
