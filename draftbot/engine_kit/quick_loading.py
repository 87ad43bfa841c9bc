"""Loading cached machine code without starting Numba's compiler, which takes a third of a second.

It uses Numba's private parts. It is kept apart from `numba_internals`, whose text names each cache,
because it changes no machine code.
"""

from typing import Any


def loading_quickly(dispatcher: Any) -> Any:
    """Only for code without Numba's runtime, which the compiler starts. A miss compiles as usual."""
    load = dispatcher._cache.load_overload

    def load_only(signature: Any, context: Any) -> Any:
        context.refresh = lambda: None  # Numba holds its compiler's lock meanwhile.
        try:
            return load(signature, context)
        finally:
            del context.refresh

    dispatcher._cache.load_overload = load_only
    return dispatcher
