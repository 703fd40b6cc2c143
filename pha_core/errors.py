"""The errors users meet. A message is plain text: the record, the cause and the way out."""

import sys
import warnings
from collections.abc import Iterable


class PhaError(Exception):
    """Base class; the app and the command line show the message as it is."""


class InputError(PhaError, ValueError):
    """A file, a pasted text or a sequence cannot be used."""


class UnknownIdError(InputError, KeyError):
    """No sequence has this id."""

    __str__ = Exception.__str__  # a KeyError would put quotes round the message


class OutputError(PhaError):
    """A result cannot be written where it was asked for."""


class SettingsError(PhaError, ValueError):
    """An option has a value that makes no sense."""


class LimitError(PhaError):
    """The work is past a stated limit or will not fit in memory."""


class ModelError(PhaError):
    """The language model cannot be found, downloaded or run."""


class DeviceError(ModelError):
    """A GPU failed, or ran out of memory."""


class FetchError(PhaError):
    """UniProt cannot be reached, or its answer cannot be used."""


class UnavailableError(PhaError):
    """The input is fine, but this view is not defined for it (a tree of one sequence)."""


class CancelledError(PhaError):
    """Nobody waits for the result any more."""


class PhaNotice(UserWarning):
    """Reading or writing changed something, or had to interpret it."""


def warn_caller(notices: Iterable[str]) -> None:
    """Warn the program that called a public function. PHA's own code shows notices itself."""
    if not sys._getframe(2).f_globals.get("__name__", "").startswith("pha_core."):
        for notice in notices:
            warnings.warn(notice, PhaNotice, stacklevel=3)
