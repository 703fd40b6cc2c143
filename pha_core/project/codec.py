"""Values as JSON and back, by their declared types. Bytes and arrays become members of the zip.

Any frozen dataclass of such values is saved under its fields' names, so those names are part of
the format: renaming one needs a migration. Nothing in a file can choose a class.
"""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from pha_core import limits
from pha_core.formats.ids import unique_ids
from pha_core.project.archive import Packer, Unpacker
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.wording import Notice, shorten
from pha_core.workspace import OPTIONS, Options

_WHOLE_NOTICES = "whole_notices"


class UnknownFieldError(Exception):
    """The file holds something that only a later release knows."""


def encode(value: Any, packer: Packer, name: str = "") -> Any:
    """`name` is the field's, and begins the name of any member."""
    match value:
        case float() if not math.isfinite(value):
            return str(value)  # JSON has no infinity
        case str() | int() | float() | None:
            return value
        case np.generic():
            return encode(value.item(), packer)
        case bytes():
            return packer.file(name, "", value)
        case np.ndarray():
            return packer.array(name, value)
        case Options():
            return {each: encode(value[each], packer) for each in OPTIONS}
        case Alignment():
            return encode_alignment(value, packer) | {"sequences": encode(value.sequences, packer)}
        case Mapping():
            return {key: encode(each, packer, name) for key, each in value.items()}
        case tuple() | list() | frozenset():
            items = sorted(value) if isinstance(value, frozenset) else value
            return [each if type(each) is str else encode(each, packer, name) for each in items]
    saved = encode_fields(value, packer)
    whole = {each: each.whole for each in saved.get("notices", ()) if isinstance(each, Notice)}
    return saved | ({_WHOLE_NOTICES: whole} if whole else {})


def encode_fields(value: Any, packer: Packer, *without: str) -> dict[str, Any]:
    names = (each.name for each in fields(value) if each.init and each.name not in without)
    return {name: encode(getattr(value, name), packer, name) for name in names}


def encode_alignment(alignment: Alignment, packer: Packer) -> dict[str, Any]:
    """Without its sequences, and with a column for each residue in place of the whole grid."""
    placed = {
        "width": alignment.width,
        "columns": packer.array("columns", alignment.residue_columns),
    }
    return placed | encode_fields(alignment, packer, "sequences", "index")


def decode(kind: Any, saved: Any, unpacker: Unpacker) -> Any:
    """Raises `ValueError` or `TypeError` for what does not fit `kind`."""
    kind = getattr(kind, "__value__", kind)
    origin, parts = get_origin(kind) or kind, get_args(kind)
    origin = getattr(origin, "__value__", origin)
    if origin in (Union, UnionType):
        if saved is None and NoneType in parts:
            return None
        (only,) = (each for each in parts if each is not NoneType)
        return decode(only, saved, unpacker)
    if origin is Literal:
        return parts[parts.index(saved)]
    if kind is float:
        return float(saved)
    if kind in (str, int, bool):
        return _of_type(kind, saved)
    if kind is bytes:
        return unpacker.file(saved)
    if (get_origin(origin) or origin) is np.ndarray:
        return unpacker.any_array(saved)
    if origin in (tuple, frozenset):
        items = _of_type(list, saved)
        kinds = [parts[0]] * len(items) if origin is frozenset or parts[-1] is ... else parts
        pairs = zip(kinds, items, strict=True)
        return origin(v if type(v) is k is str else decode(k, v, unpacker) for k, v in pairs)
    if origin in (Mapping, dict):
        return {k: decode(parts[1], v, unpacker) for k, v in _of_type(dict, saved).items()}
    return _decode_object(kind, _of_type(dict, saved), unpacker)


def _decode_object(kind: type, saved: dict[str, Any], unpacker: Unpacker) -> Any:
    if kind is Options:
        _check_known(saved, OPTIONS)
        return Options().choose(saved)
    if kind is Alignment:
        return decode_alignment(saved, decode(Sequences, saved["sequences"], unpacker), unpacker)
    if not is_dataclass(kind):
        raise NotImplementedError(f"A project cannot hold a {kind}.")
    if kind is Sequences:
        _check_sequences(saved)
    whole = decode(dict[str, str], saved.get(_WHOLE_NOTICES, {}), unpacker)
    values = decode_fields(kind, {k: v for k, v in saved.items() if k != _WHOLE_NOTICES}, unpacker)
    if whole:
        values["notices"] = tuple(Notice.of(k, whole.get(k, k)) for k in values["notices"])
    return kind(**values)


def decode_fields(kind: type, saved: dict[str, Any], unpacker: Unpacker) -> dict[str, Any]:
    """A field that the file lacks keeps its default."""
    kinds = _field_types(kind)
    _check_known(saved, kinds)
    return {name: decode(kinds[name], value, unpacker) for name, value in saved.items()}


def decode_alignment(saved: dict[str, Any], sequences: Sequences, unpacker: Unpacker) -> Alignment:
    total, width = int(sequences.offsets[-1]), _of_type(int, saved["width"])
    if not 0 <= width <= limits.MAX_BYTES or width * len(sequences) > 10 * limits.MAX_BYTES:
        raise ValueError("the alignment is impossibly wide")
    limits.check_memory(32 * len(sequences) * width, "Opening this project")
    columns = unpacker.array(saved["columns"], "i", total, span=(-1, width - 1))
    rows = np.repeat(np.arange(len(sequences)), sequences.lengths)
    placed = np.flatnonzero(columns >= 0)
    index = np.full((len(sequences), width), -1, np.int32)
    index[rows[placed], columns[placed]] = placed - sequences.offsets[rows[placed]]
    if (index >= 0).sum() != len(placed):
        raise ValueError("two residues share a cell of the alignment")
    rest = {k: v for k, v in saved.items() if k not in ("sequences", "width", "columns")}
    more = decode_fields(Alignment, rest, unpacker)
    confidence, guideposts = more.get("confidence"), more.get("guideposts")
    if confidence is not None and not ((confidence >= 0) & (confidence <= 1.001)).all():
        raise ValueError("a confidence is out of range")
    if guideposts is not None and guideposts.dtype != bool:
        raise ValueError("the guideposts have the wrong type")
    return Alignment(sequences, index, **more)


def _check_sequences(saved: dict[str, Any]) -> None:
    ids = tuple(saved["ids"])
    limits.check_rows(len(ids))
    for name, header, residues in zip(ids, saved["headers"], saved["residues"], strict=True):
        limits.check_length(shorten(name), len(residues))
        if "\n" in header or "\r" in header:
            raise ValueError("a header is not valid")
    if unique_ids(ids) != ids:
        raise ValueError("an id is not valid")


def _check_known(saved: Mapping[str, Any], known: Mapping[str, Any]) -> None:
    if unknown := saved.keys() - known.keys():
        raise UnknownFieldError(min(unknown))


def _of_type(kind: type, saved: Any) -> Any:
    if type(saved) is not kind:
        raise TypeError(f"it has {type(saved).__name__} where {kind.__name__} belongs")
    return saved


@cache
def _field_types(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {each.name: hints[each.name] for each in fields(kind) if each.init}
