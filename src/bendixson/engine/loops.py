"""Numba's compiler, with loops of unknown length left rolled.

Ours run over a few actions or terms. LLVM would unroll each by eight, which makes it slower and takes
long to compile. It would also do so before a helper is inlined, and so before a constant length is known.
"""

from typing import Any

from llvmlite import ir
from numba.core import compiler, compiler_machinery, lowering, typed_passes


class _Lower(lowering.Lower):
    def post_lower(self) -> None:
        module = self.module
        hint = ir.MDValue(module, [], name=str(len(module.metadata)))
        hint.operands = hint, module.add_metadata(["llvm.loop.unroll.runtime.disable"])
        for block in self.function.blocks:  # LLVM reads it only on the branch that closes a loop.
            if isinstance(block.terminator, ir.Branch | ir.ConditionalBranch):
                block.terminator.set_metadata("llvm.loop", hint)
        super().post_lower()


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "rolled_lowering"
    lowering_class = _Lower


class Rolled(compiler.Compiler):
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (_Lowering if each is typed_passes.NativeLowering else each, title)
            for each, title in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]
