"""How hot loops are compiled."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

from relboot.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# A kernel allocates nothing: its caller brings every array. That lets numba leave out reference counting,
# which otherwise costs more than the matching.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_PACKAGE = Path(__file__).parent
_SHARED_CONSTANTS = (_PACKAGE / "kernel.py", _PACKAGE / "text" / "batch.py", _PACKAGE / "compiler" / "tables.py")

# Gives an array's int32 the type of other integers, so that what takes both is compiled once.
wide = cast(Callable[[Any], int], np.int64)


@cache
def _code_folder(package: Path) -> str:
    """numba notices a change to a kernel's own file only, so the folder is named after all that it may include."""
    digest = hashlib.sha256()
    for source in (*_SHARED_CONSTANTS, *sorted(package.glob("*.py"))):
        digest.update(source.read_bytes())
    return str(cache_folder() / "kernels" / digest.hexdigest()[:16])


def kernel(function: Function) -> Function:
    """Compile to machine code, cached on disk."""
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, _code_folder(Path(inspect.getfile(function)).parent)
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        config.CACHE_DIR = usual


def callee(function: Function) -> Function:
    """A part of a kernel that is compiled once and called."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A part of a kernel that is too small to be worth a call."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))
