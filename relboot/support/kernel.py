"""How hot loops are compiled."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, event, serialize, types
from numba.core.compiler import CompileResult
from numba.core.registry import CPUDispatcher, cpu_target

from relboot.support.cache import read_cached, source_digest, write_cached
from relboot.support.files import cache_folder
from relboot.support.kernel_compiler import Bundle, KernelCompiler, PartCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# A kernel allocates nothing: its caller brings every array. That lets numba leave out reference counting,
# which otherwise costs more than the matching.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_PACKAGE = Path(__file__).parents[1]
_SHARED_CONSTANTS = (
    *sorted(Path(__file__).parent.glob("kernel*.py")),
    _PACKAGE / "text" / "batch.py",
    _PACKAGE / "compiler" / "tables.py",
)

# Gives an array's int32 the type of other integers, so that what takes both is compiled once.
wide = cast(Callable[[Any], int], np.int64)


class _FirstRun(event.Listener):  # type: ignore[misc]
    """Tells a person at a terminal what they are waiting for."""

    told = False

    def on_start(self, event: Any) -> None:
        if not self.told and event.data["dispatcher"].__module__.startswith("relboot.") and sys.stderr.isatty():
            print("Compiling kernels for this machine. It happens once, and takes some seconds.", file=sys.stderr)
            self.told = True

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _FirstRun())


@cache
def _code_folder(package: Path) -> Path:
    """Named after all the source that the kernels of a package may include."""
    return cache_folder() / "kernels" / source_digest([*_SHARED_CONSTANTS, *sorted(package.glob("*.py"))])


class _CheckedCache(caching.NullCache):  # type: ignore[misc]
    """Keeps numba's machine code in one file for each signature and processor, under a checksum.

    numba's own cache trusts its files, and has an index that two first runs can leave pointing at each other's code.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._folder = _code_folder(Path(inspect.getfile(function)).parent)

    def _path(self, signature: Any, codegen: Any) -> Path:
        tools = sys.implementation.cache_tag, numba.__version__, np.__version__, numba.config.BOUNDSCHECK
        key = repr((self._function.__module__, signature, codegen.magic_tuple(), tools))
        return self._folder / f"{self._function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        """None makes numba compile the kernel, and save it over whatever was there."""
        code = read_cached(self._path(signature, context.codegen()))
        return code and CompileResult._rebuild(context, *serialize.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        write_cached(self._path(signature, compiled.codegen), serialize.dumps(compiled._reduce()))


def has_instructions(name: str) -> bool:
    """Whether kernels are compiled for a processor with this extension, by LLVM's name for it."""
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return f"+{name}" in features.split(",")


def kernel(function: Function) -> Function:
    """Compile to machine code, cached on disk."""
    dispatcher: Any = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    dispatcher._cache = _CheckedCache(function)
    return cast(Function, dispatcher)


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.BaseNamedTuple):
        return Bundle(kind.types, kind.instance_class)
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.Tuple([*map(_widened, kind)])
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else types.unliteral(kind)


class _Part(CPUDispatcher):  # type: ignore[misc]
    """It is compiled once, and not for each constant or width of integer that it is called with."""

    def get_call_template(self, kinds: Any, named: Any) -> Any:
        return super().get_call_template([*map(_widened, kinds)], named)

    def add_overload(self, compiled: Any) -> None:
        key = object()  # numba finds a part by its machine code's entry point, and this one has none.
        self.targetctx.insert_user_function(key, compiled.fndesc, [compiled.library])
        self.overloads[tuple(compiled.signature.args)] = compiled._replace(entry_point=key)


def _part(function: Function, **options: bool) -> Function:
    options |= _OPTIONS | {"nopython": True, "no_cpython_wrapper": True}
    return cast(Function, _Part(function, targetoptions=options, pipeline_class=PartCompiler))


def callee(function: Function) -> Function:
    """A part of a kernel that is called."""
    return _part(function)


def inlined(function: Function) -> Function:
    """A part of a kernel that is too small to be worth a call."""
    return _part(function, forceinline=True)
