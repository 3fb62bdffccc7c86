"""Handing text to LLVM. It works on another thread, while Python emits the next function."""

import itertools
import threading
from functools import cache
from typing import Any

_names = itertools.count()
_lock = threading.Lock()


@cache
def toolchain() -> tuple[Any, Any, Any, Any, Any]:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_default_triple()
    machine = target.create_target_machine(
        cpu=llvm.get_host_cpu_name(),
        features=llvm.get_host_cpu_features().flatten(),
        opt=2,
        reloc="pic",
        codemodel="small",
    )
    # One pass manager serves every compilation, since closing one frees nothing.
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    tuning = llvm.create_pipeline_tuning_options(2)
    return llvm, machine, passes, tuning, llvm.create_lljit_compiler()


class Library:
    """One function's machine code."""

    def __init__(self, text: str) -> None:
        toolchain()  # on the worker, its imports would crawl until emission had ended
        self.text = text
        self.tracker: Any = None
        self.error: BaseException | None = None
        self.worker = threading.Thread(target=self.build)
        self.worker.start()

    def build(self) -> None:
        try:
            with _lock:
                llvm, machine, passes, tuning, engine = toolchain()
                with (
                    llvm.create_context() as scope,
                    llvm.parse_assembly(self.text, scope) as module,
                ):
                    module.triple, module.data_layout = machine.triple, str(machine.target_data)
                    module.verify()
                    with llvm.create_pass_builder(machine, tuning) as builder:
                        passes.run(module, builder)
                    image = machine.emit_object(module)
                linker = llvm.JITLibraryBuilder().add_object_img(image).add_current_process()
                self.tracker = linker.export_symbol("entry").link(engine, f"code{next(_names)}")
        except Exception as error:
            self.error = error

    def address(self) -> int:
        self.worker.join()
        if self.error:
            raise self.error
        return int(self.tracker["entry"])
