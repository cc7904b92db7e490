"""How hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile to machine code, cached on disk.

    A kernel allocates nothing: its caller brings every array. That lets numba leave out reference counting,
    which otherwise costs more than the matching.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))


def inlined(function: Function) -> Function:
    """A part of a kernel that is too small to be worth a call."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy", _nrt=False)(function))
