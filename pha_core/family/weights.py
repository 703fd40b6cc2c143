"""Sequence weights, so that many near-copies count as much as one distinct sequence."""

import numpy as np

from pha_core.runtime.arrays import Bools, Floats, Ints, read_only
from pha_core.runtime.compute import kernel, thread_map
from pha_core.types.alignment import GAP_CODE
from pha_core.types.coverage import Coverage

IDENTITY = 0.8
_BLOCK = 128
_ROWS_PER_JOB = 1024
_PLANES = 5


def sequence_weights(codes: Ints, identity: float = IDENTITY) -> Floats:
    """One over the number of rows, itself included, that are at least `identity` identical.

    `codes` is `Alignment.codes`. Identity is the share of the longer row's residues that the
    other matches, so shared gaps never make two rows alike. A fragment also counts the whole rows
    that match that share of its own residues, though they do not count it.
    """
    if codes.shape[1] == 0:
        return read_only(np.ones(len(codes)))
    # Sorting puts relatives in the same block, so that most blocks are given up early.
    keys = np.ascontiguousarray(codes, np.uint8).view(f"V{codes.shape[1]}").ravel()
    _, first, inverse, copies = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    fragments = Coverage.of(codes != GAP_CODE).fragments[first]
    order = np.argsort(fragments, kind="stable")  # a pair is judged from its later row
    distinct, copies, fragments = codes[first[order]], copies[order], fragments[order]
    filled = distinct != GAP_CODE
    fullest_first = np.argsort(-filled.sum(axis=0), kind="stable")
    planes = _bit_planes(distinct[:, fullest_first])
    lengths = filled.sum(axis=1)
    needed = np.ceil(identity * lengths - 1e-9).astype(np.int64)

    def count(start: int) -> Ints:
        stop = min(start + _ROWS_PER_JOB, len(distinct))
        return _count_neighbours(planes, lengths, needed, copies, fragments, start, stop)

    starts = range(0, len(distinct), _ROWS_PER_JOB)
    neighbours = copies + np.sum(thread_map(count, starts, "Weighting sequences"), axis=0)
    return read_only(1.0 / neighbours[order.argsort()[inverse]])


def effective_depth(weights: Floats) -> float:
    """How many distinct sequences the alignment is worth."""
    return float(weights.sum())


def _bit_planes(codes: Ints) -> Ints:
    """Blocks by words by planes by rows: the five bits of each code, then the residue mask."""
    padding = (0, -len(codes) % _BLOCK), (0, -codes.shape[1] % 64)
    padded = np.pad(codes.astype(np.uint8), padding, constant_values=GAP_CODE)
    planes = [np.packbits(padded & (1 << bit), axis=1) for bit in range(_PLANES)]
    planes.append(np.packbits(padded != GAP_CODE, axis=1))
    words = np.ascontiguousarray(planes).view(np.int64)
    blocks = words.reshape(_PLANES + 1, len(padded) // _BLOCK, _BLOCK, -1)
    return np.ascontiguousarray(blocks.transpose(1, 3, 0, 2))


@kernel
def _count_bits(word: int) -> np.int64:
    """In exactly the steps that the compiler knows, and turns into one instruction."""
    u, bits = np.uint64, np.uint64(word)
    bits -= (bits >> u(1)) & u(0x5555555555555555)
    bits = (bits & u(0x3333333333333333)) + ((bits >> u(2)) & u(0x3333333333333333))
    bits = (bits + (bits >> u(4))) & u(0x0F0F0F0F0F0F0F0F)
    return np.int64((bits * u(0x0101010101010101)) >> u(56))


@kernel
def _count_neighbours(
    planes: Ints, lengths: Ints, needed: Ints, copies: Ints, fragments: Bools, start: int, stop: int
) -> Ints:
    """What the pairs of a row in `start:stop` and an earlier row add to each row's count."""
    counts = np.zeros(len(lengths), np.int32)
    missed = np.empty(_BLOCK, np.int64)
    for block in range((stop - 1) // _BLOCK + 1):
        base = block * _BLOCK
        for row in range(max(start, base + 1), stop):
            home, place = row // _BLOCK, row % _BLOCK
            allowed = lengths[row] - needed[row]
            missed[:] = 0
            fewest = 0
            for word in range(planes.shape[1]):
                a, b = planes[home, word, 0, place], planes[home, word, 1, place]
                c, d = planes[home, word, 2, place], planes[home, word, 3, place]
                e, mask = planes[home, word, 4, place], planes[home, word, 5, place]
                fewest = allowed + 1
                for k in range(_BLOCK):
                    differ = (
                        (planes[block, word, 0, k] ^ a)
                        | (planes[block, word, 1, k] ^ b)
                        | (planes[block, word, 2, k] ^ c)
                        | (planes[block, word, 3, k] ^ d)
                        | (planes[block, word, 4, k] ^ e)
                    )
                    missed[k] += _count_bits(differ & mask)
                    fewest = min(fewest, missed[k])
                if fewest > allowed:
                    break
            if fewest > allowed:
                continue
            for other in range(base, min(base + _BLOCK, row)):
                matched = lengths[row] - missed[other - base]
                if matched >= max(needed[row], needed[other]):
                    counts[row] += copies[other]
                    counts[other] += copies[row]
                elif matched >= max(needed[row], 1) and fragments[row] and not fragments[other]:
                    counts[row] += copies[other]
    return counts
