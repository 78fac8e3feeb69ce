"""How clang compiles the kernels of each Debian package. Packages are unpacked, never installed."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from console import note
from toolchain import BenchError, Word, llvm, run

OPENCL = ["-x", "cl", "-cl-std=CL1.2"]


def package(root: Path, name: str) -> Path:
    folder = root / name
    if not folder.exists():
        note(f"fetching Debian's package {name}")
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=root) as scratch:
            try:
                run("apt-get", "download", name, cwd=Path(scratch))
            except BenchError as error:
                raise BenchError(f"{error}\nTry `apt-get update` first.") from error
            run("dpkg", "-x", find(Path(scratch), "*.deb"), Path(scratch, name))
            Path(scratch, name).rename(folder)
    return folder


def find(folder: Path, pattern: str) -> Path:
    paths = sorted(folder.rglob(pattern))
    if not paths:
        raise BenchError(f"{folder} holds no {pattern}")
    return paths[0]


def darktable(root: Path, source: str) -> list[Word]:
    path = find(package(root, "darktable"), source)
    return [*OPENCL, "-cl-fast-relaxed-math", f"-I{path.parent}", path]


def hashcat(root: Path, source: str) -> list[Word]:
    path = find(package(root, "hashcat-data"), source)
    absent = "VADD VADDC VADD_CO VADDC_CO VSUB VSUBB VSUB_CO VSUBB_CO VPERM VADD3 VBFE".split()
    values = dict(LOCAL_MEM_TYPE=1, VENDOR_ID=1, CUDA_ARCH=0, VECT_SIZE=1, DEVICE_TYPE=4,
                  DGST_R0=0, DGST_R1=1, DGST_R2=2, DGST_R3=3, DGST_ELEM=4,
                  KERN_TYPE=int(source[1:6]), ATTACK_EXEC=10, ATTACK_KERN=0, ATTACK_MODE=0,
                  INCLUDE_PATH=".")
    return [*OPENCL, f"-I{path.parent}", "-DKERNEL_STATIC", "-DXM2S(x)=#x", "-DM2S(x)=XM2S(x)",
            *(f"-DHAS_{name}=0" for name in absent),
            *(f"-D{name}={value}" for name, value in values.items()), path]


def clblast(root: Path, source: str) -> list[Word]:
    """CLBlast keeps its sources as strings in its library; `source` names a word of each part."""
    library = find(package(root, "libclblast1"), "libclblast.so.*.*").read_bytes()
    strings = [text for text in library.split(b"\0") if len(text) > 300]
    parts = [next(text for text in strings if word.encode() in text)
             for word in ["SetToOne(a)", *source.split("+")]]
    path = root / f"clblast-{source}.cl"
    path.write_bytes(b"\n".join(parts))
    return [*OPENCL, "-DUSE_CL_MAD=1", "-DUSE_INLINE_KEYWORD",
            "-Dinline=static __attribute__((always_inline))", path]


def rocprim(root: Path, source: str) -> list[Word]:
    """`source` is a file beside this one that instantiates some of rocPRIM's HIP templates."""
    headers = [package(root, name) / "usr/include"
               for name in ("libamdhip64-dev", "librocprim-dev")]
    return ["-x", "hip", "--offload-device-only", "-nogpuinc", "-std=c++14",
            "-D__HIP_PLATFORM_AMD__", "-D__llvm_amdgcn_rcp_f16(x)=(x)",
            "-D__llvm_amdgcn_rcp_2f16(x)=(x)", "-Wno-missing-template-arg-list-after-template-kw",
            "-include", "__clang_hip_runtime_wrapper.h", *(f"-I{folder}" for folder in headers),
            Path(__file__).resolve().with_name(source)]


def opencl(root: Path, source: str) -> list[Word]:
    """`source` is PACKAGE:FILE+FILE..., plain OpenCL files that are compiled as one."""
    name, _, files = source.partition(":")
    *before, last = (find(package(root, name), file) for file in files.split("+"))
    return [*OPENCL, f"-I{last.parent}", *(f"-include{path}" for path in before), last]


RECIPES: dict[str, Callable[[Path, str], list[Word]]] = {
    recipe.__name__: recipe for recipe in (darktable, hashcat, clblast, rocprim, opencl)}


def device_libs(root: Path, cpu: str) -> Path:
    """Debian's device libraries, with the one constant added that names a newer processor."""
    folder = find(package(root, "rocm-device-libs"), "ocml.bc").parent
    digits = cpu.removeprefix("gfx")
    version = int(digits[:-2]) * 1000 + int(digits[-2], 16) * 100 + int(digits[-1], 16)
    library = folder / f"oclc_isa_version_{digits}.bc"
    if not library.exists():
        run(llvm("opt"), "-o", library, stdin='target triple = "amdgcn-amd-amdhsa"\n'
            f"@__oclc_ISA_version = linkonce_odr protected addrspace(4) constant i32 {version}\n")
    return folder


def target_flags(recipe: str, cpu: str) -> list[str]:
    if recipe != "rocprim":
        return ["-target", "amdgcn-amd-amdhsa", f"-mcpu={cpu}"]
    if len(cpu) == len("gfx900"):
        return [f"--offload-arch={cpu}", "-D__AMDGCN_WAVEFRONT_SIZE=64"]
    return [f"--offload-arch={cpu}", "-D__AMDGCN_WAVEFRONT_SIZE=32",  # its DPP needs 64 lanes
            "-DROCPRIM_DISABLE_DPP", "-DROCPRIM_DETAIL_USE_DPP=false"]


def clang_flags(root: Path, recipe: str, source: str, cpu: str) -> list[Word]:
    """Fetches into `root` whatever the flags name."""
    return ["-O3", "-w", "-mcode-object-version=5",
            f"--rocm-device-lib-path={device_libs(root, cpu)}", *target_flags(recipe, cpu),
            *RECIPES[recipe](root, source)]
