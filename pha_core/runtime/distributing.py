"""A loop spread over the workers of a Dask cluster, which is an optional extra."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

from pha_core.errors import PhaError, SettingsError
from pha_core.progress import report

Key = TypeVar("Key")
Item = TypeVar("Item")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10
_QUEUED_PER_THREAD = 2


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise SettingsError(
            "A scheduler needs Dask. Install it with: pip install 'dask[distributed]'"
        ) from error
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise SettingsError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give "
            "the address that it prints."
        ) from error


def on_cluster(
    work: Callable[[Item], Result],
    items: Iterator[tuple[Key, Item]],
    address: str,
    waiting: Callable[[], None],
) -> Iterator[tuple[Key, Item, Result | Exception]]:
    """Each key and item with its result, as they finish.

    Dask hands the work of a lost worker to another. An item that keeps killing its workers gets
    an exception for a result. Only a few items wait at a time, so any number can be given.
    `waiting` reports progress while the workers are busy.
    """
    with _connect(address) as client:
        from distributed import KilledWorker, wait

        running: dict[Any, tuple[Key, Item]] = {}
        try:
            while True:
                threads = sum(client.nthreads().values())
                room = max(_QUEUED_PER_THREAD * max(threads, 1) - len(running), 0)
                for key, item in islice(items, room):
                    running[client.submit(work, item, pure=False)] = key, item
                if not running:
                    return
                if threads:
                    waiting()
                else:
                    report("Waiting for a Dask worker")
                with client.as_current(), suppress(TimeoutError):
                    wait(list(running), timeout=1, return_when="FIRST_COMPLETED")
                for future in [each for each in running if each.done()]:
                    try:
                        result = future.result()
                    except KilledWorker:
                        result = PhaError("Its workers kept dying, perhaps for lack of memory.")
                    yield *running.pop(future), result
        except PhaError:
            raise
        except (CancelledError, OSError) as error:
            raise PhaError(
                f"The connection to the Dask scheduler at {address} was lost. Finished work "
                "is kept: start it, and run this again."
            ) from error
        except Exception as error:  # Dask passes on what its transport raises
            raise PhaError(
                f"The Dask cluster at {address} failed ({type(error).__name__}: {error}). Check "
                "that its workers have this version of PHA. Finished work is kept."
            ) from error
