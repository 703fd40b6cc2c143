"""A fast route through a library's private names, with a public one to take when it breaks."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from pha_core.errors import PhaError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_log = logging.getLogger(__name__)
broken_routes: set[str] = set()


def falls_back_to(
    public: Callable[Arguments, Result],
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """The decorated function imports what is private itself, so a missing name fails in it too.

    Once `public` has done what it could not, it is not tried again. If both fail, the input was
    to blame.
    """

    def decorate(fast: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        name = f"{fast.__module__}.{fast.__name__}"

        @wraps(fast)
        def either(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            if name in broken_routes:
                return public(*args, **kwargs)
            try:
                return fast(*args, **kwargs)
            except (PhaError, MemoryError):
                raise
            except Exception as error:  # a changed library can raise anything
                cause = type(error).__name__
            result = public(*args, **kwargs)
            if name not in broken_routes:
                broken_routes.add(name)
                _log.warning(
                    "%s does not work with the installed libraries (%s). PHA goes on without it, "
                    "perhaps more slowly.",
                    name,
                    cause,
                )
            return result

        return either

    return decorate
