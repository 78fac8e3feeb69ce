import os
import subprocess
from types import SimpleNamespace

knobs = SimpleNamespace(compilation=SimpleNamespace(enable_asan=False))


def run(text, *command):
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


class amd:
    @staticmethod
    def assemble_amdgcn(text, arch, features):
        if "OUTLINE_OLD_ASSEMBLER" in os.environ and not text.startswith("; own"):
            raise RuntimeError("assembly failed")
        return run(text, "llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={arch}", "-filetype=obj")


class HIPBackend:
    def add_stages(self, stages, options, language):
        def make_amdgcn(ir, metadata):
            metadata["name"] = "guarded"
            return "; own\n" + run(ir, "llc", "-O3", f"-mcpu={options.arch}").decode()

        stages["amdgcn"] = make_amdgcn

    def hash(self):
        return "own key"
