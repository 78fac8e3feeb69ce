"""Importing this module lets Spillway generate the code of Triton's kernels for AMD GPUs.

A kernel gets Spillway's code only if that means the same as Triton's own, and is better.
"""

import functools
import os
import sys
import warnings
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, Callable, Dict, List, Optional, Sequence

from . import _library

_BACKEND = "triton.backends.amd.compiler"
_KNOWN_VERSIONS = ("3.4", "3.5", "3.6")

_Stage = Callable[[str, Dict[str, Any]], str]


@functools.lru_cache(maxsize=None)
def _warn_once(message: str) -> None:
    warnings.warn(f"spillway: {message}", RuntimeWarning)


def _log(verdicts: List[str]) -> None:
    path = os.environ.get("SPILLWAY_LOG")
    if not path:
        return
    try:
        with open(path, "a", encoding="utf-8") as log:
            log.write("".join(f"{verdict}\n" for verdict in verdicts))
    except OSError as error:
        _warn_once(f"cannot write the log: {error}")


def _guarded(stage: _Stage, backend: ModuleType, options: Any) -> _Stage:
    def assemble(text: str) -> bytes:
        xnack = "+xnack" if backend.knobs.compilation.enable_asan else ""
        return bytes(backend.amd.assemble_amdgcn(text, options.arch, xnack))

    def make_amdgcn(ir: str, metadata: Dict[str, Any]) -> str:
        theirs = stage(ir, metadata)
        features = "-real-true16" if options.arch.startswith("gfx11") else ""  # as Triton has it
        ours, verdicts = _library.guard(ir, assemble(theirs), features, options.enable_fp_fusion,
                                        metadata["shared"])
        try:
            if ours:
                assemble(ours)
        except RuntimeError:
            ours = None
            verdicts = [f"Failed: {metadata['name']} on {options.arch} keeps its compiler's code: "
                        "Triton cannot assemble Spillway's"]
        _log(verdicts)
        return ours or theirs

    return make_amdgcn


def _join(backend: ModuleType) -> None:
    version = getattr(sys.modules["triton"], "__version__", "unknown")
    if ".".join(version.split(".")[:2]) not in _KNOWN_VERSIONS:
        _warn_once(f"Triton {version} is left as it is, since only {_KNOWN_VERSIONS[0]} to "
                   f"{_KNOWN_VERSIONS[-1]} are known")
        return
    library = _library.path().stat()
    add_stages, own_hash = backend.HIPBackend.add_stages, backend.HIPBackend.hash

    def add_guarded_stages(self: Any, stages: Dict[str, _Stage], options: Any, *more: Any) -> None:
        add_stages(self, stages, options, *more)
        stages["amdgcn"] = _guarded(stages["amdgcn"], backend, options)

    def cache_key(self: Any) -> str:
        return (f"{own_hash(self)}-spillway-{library.st_size}-{library.st_mtime_ns}-"
                f"{os.environ.get('SPILLWAY_OPTIONS', '')}")

    backend.HIPBackend.add_stages = add_guarded_stages
    backend.HIPBackend.hash = cache_key


class _JoinOnImport:
    """With SPILLWAY_TRITON=1 every Python program comes here, so Triton is not imported for it."""

    @staticmethod
    def find_spec(name: str, path: Optional[Sequence[str]],
                  target: Optional[ModuleType] = None) -> Optional[ModuleSpec]:
        spec = PathFinder.find_spec(name, path, target) if name == _BACKEND else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_join(module: ModuleType) -> None:
                execute(module)
                _join(module)

            setattr(spec.loader, "exec_module", execute_and_join)
        return spec


if _BACKEND in sys.modules:
    _join(sys.modules[_BACKEND])
else:
    if "triton" in sys.modules:
        _warn_once("this Triton is left as it is, since it has no AMD back end that is known")
    sys.meta_path.insert(0, _JoinOnImport)
