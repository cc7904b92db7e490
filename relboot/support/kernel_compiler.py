"""numba's compiler, less the work that kernels have no use for. That halves the wait on a machine's first run.

Kernels allocate nothing, raise nothing and have no inner functions. An index of an array's item is never negative.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from llvmlite.binding import Linkage
from numba.core import cgutils, ir, typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.lowering import Lower
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, register_model


class _Lower(Lower):  # type: ignore[misc]
    """numba moves an array's whole description through memory at each use, and leaves it to LLVM to undo that."""

    @cached_property
    def _settled(self) -> dict[str, Any]:
        """The values of the variables that are set once, at the function's start."""
        counts = Counter(each.target.name for block in self.blocks.values() for each in block.find_insts(ir.Assign))
        first = (each.target.name for each in self.blocks[self.firstblk].find_insts(ir.Assign))
        return {name: None for name in first if counts[name] == 1}

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if name in self._settled:
            self._settled[name] = value
        else:
            super().storevar(value, name, argidx)

    def loadvar(self, name: str) -> Any:
        return self._settled[name] if name in self._settled else super().loadvar(name)

    def delvar(self, name: str) -> None:
        pass

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        if (address := self._address(value, index)) is None:
            return super().lower_getitem(resty, expr, value, index, signature)
        kind = self.typeof(value.name).dtype
        return self.context.cast(self.builder, self.context.unpack_value(self.builder, kind, address), kind, resty)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        if (address := self._address(target, index)) is None:
            return super().lower_setitem(target, index, value, signature)
        kind = self.typeof(target.name).dtype
        item = self.context.cast(self.builder, self.loadvar(value.name), self.typeof(value.name), kind)
        return self.context.pack_value(self.builder, kind, item, address)

    def _address(self, array: Any, index: Any) -> Any:
        """None unless these are a contiguous array and an integer for each of its axes."""
        builder, kind, index_kind = self.builder, self.typeof(array.name), self.typeof(index.name)
        kinds = list(index_kind) if isinstance(index_kind, types.BaseTuple) else [index_kind]
        if not isinstance(kind, types.Array) or kind.layout != "C" or kind.ndim != len(kinds):
            return None
        if not all(isinstance(each, types.Integer) for each in kinds):
            return None
        model, whole, value = self.context.data_model_manager[kind], self.loadvar(array.name), self.loadvar(index.name)
        places = cgutils.unpack_tuple(builder, value) if isinstance(index_kind, types.BaseTuple) else [value]
        offset = None
        for axis, (place, own) in enumerate(zip(places, kinds, strict=True)):
            place = self.context.cast(builder, place, own, types.intp)
            size = builder.extract_value(whole, [model.get_field_position("shape"), axis])
            if self.context.enable_boundscheck:
                cgutils.do_boundscheck(self.context, builder, place, size, axis)
            offset = place if offset is None else builder.add(builder.mul(offset, size), place)
        return builder.gep(model.get(builder, whole, "data"), [offset], inbounds=True)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "relboot_lowering"
    lowering_class = _Lower


class Bundle(types.NamedTuple):  # type: ignore[misc]
    """A named tuple that a part takes as one argument. numba would take it apart into hundreds, at every call."""

    def can_convert_from(self, _: Any, other: Any) -> Any:
        return Conversion.safe if getattr(other, "instance_class", None) is self.instance_class else None


@register_model(Bundle)
class _BundleModel(models.TupleModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, _: Any, value: Any) -> Any:
        return value

    from_argument = as_argument


@lower_cast(types.BaseNamedTuple, Bundle)  # type: ignore[untyped-decorator]
def _bundle(context: Any, builder: Any, _: Any, kind: Bundle, value: Any) -> Any:
    return context.make_tuple(builder, kind, cgutils.unpack_tuple(builder, value))


class _Typing:
    """numba works out the type of `a[i]` or `i + 1` afresh wherever it meets one, by trying every overload."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._resolve = cache(lambda function, kinds: context.resolve_function_type(function, kinds, {}))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, kinds: Any, named: Any) -> Any:
        if named:
            return self._context.resolve_function_type(function, kinds, named)
        return self._resolve(function, tuple(kinds))


_typing = cache(_Typing)


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    """numba optimises three times over, which serves its reference counting."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:  # A part. LLVM may now drop the arguments that it never reads.
                function.linkage = Linkage.internal
        manager, builder = self._codegen._module_pass_manager()
        manager.run(self._final_module, builder)


class _PartLibrary(_KernelLibrary):
    """A part runs only inside its kernel, so only the kernel is optimised and turned into machine code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class KernelCompiler(CompilerBase):  # type: ignore[misc]
    library: type[_KernelLibrary] = _KernelLibrary

    def define_pipelines(self) -> list[Any]:
        manager = PassManager("kernel")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            _Lowering,
            typed_passes.NoPythonBackend,
        ):
            manager.add_pass(step)
        manager.finalize()
        return [manager]

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        state = self.state
        state.typingctx = _typing(state.typingctx)
        state.library = self.library(state.targetctx.codegen(), function.__qualname__)
        state.library.enable_object_caching()
        return super().compile_extra(function)


class PartCompiler(KernelCompiler):
    library = _PartLibrary

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.flags.no_compile = True
        return super().compile_extra(function)
