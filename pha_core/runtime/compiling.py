"""Whether numba is compiling, which explains why the first use after installing is slow."""

from pha_core.runtime.fallback import falls_back_to


@falls_back_to(lambda: False)
def is_compiling() -> bool:
    """In any thread: every job that needs a kernel waits for it. Loading a kept one is not."""
    from pha_core.runtime.private.compile_events import compiled_lately

    return compiled_lately()


is_compiling()  # starts listening
