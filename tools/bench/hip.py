"""How clang compiles the HIP kernels of ggml (llama.cpp) and GROMACS.

Debian 12's HIP is too old for them, so headers and sources come from newer suites, through package
lists of our own. Nothing is installed.
"""

import contextlib
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from console import note
from recipes import find
from timing import is_rdna
from toolchain import BenchError, Word, llvm, run

HEADERS = ["libamdhip64-dev", "libhipblas-dev", "libhipblas-common-dev", "librocblas-dev",
           "librocprim-dev", "rocm-device-libs-21"]
SOURCE_SUITES = dict(ggml="sid", gromacs="trixie")


def private_apt(root: Path) -> list[Word]:
    """An apt-get that knows the newer suites, on the mirror that this system uses."""
    mirror = re.search(r"https?://\S+/debian\b(?!-)",
                       run("apt-get", "indextargets", "--format", "$(REPO_URI)"))
    if not mirror:
        raise BenchError("apt knows no Debian mirror. Try `apt-get update` first.")
    keys = "[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
    sources = [("deb", "sid"), *(("deb-src", suite) for suite in SOURCE_SUITES.values())]
    (root / "sources.list").write_text(
        "".join(f"{kind} {keys} {mirror[0]} {suite} main\n" for kind, suite in sources))
    (root / "lists/partial").mkdir(parents=True)
    return ["apt-get", "-qq", f"-oDir::Etc::SourceList={root}/sources.list",
            "-oDir::Etc::SourceParts=-", f"-oDir::State::Lists={root}/lists",
            f"-oDir::Cache={root}", "-oAPT::Sandbox::User=root"]


def configure_gromacs(tree: Path) -> None:
    """Writes the headers that its CMake would write for a HIP build."""
    enabled = ["GMX_GPU", "GMX_GPU_HIP", "GMX_GPU_NB_DISABLE_CLUSTER_PAIR_SPLIT", "GMX_SIMD_NONE",
               "GMX_GPU_FFT_VKFFT"]
    values = {f"GMX_GPU_NB_NUM_CLUSTER_PER_CELL_{axis}": "2" for axis in "XYZ"}
    values |= dict(GMX_GPU_NB_CLUSTER_SIZE="8", GMX_OPENMP_MAX_THREADS="128",
                   GMX_SIMD_CALLING_CONVENTION="")
    text = (tree / "src/config.h.cmakein").read_text()
    text = re.sub(r"#cmakedefine01 (\w+)", lambda m: f"#define {m[1]} {int(m[1] in enabled)}", text)
    text = re.sub(r"#cmakedefine .*", "", text)
    (tree / "src/config.h").write_text(re.sub(r"@([\w-]+)@", lambda m: values.get(m[1], "0"), text))
    (tree / "src/gmxpre-config.h").write_text("#define GMX_FAHCORE 0\n")
    (tree / "src/gromacs/libgromacs_export.h").write_text("#define LIBGROMACS_EXPORT\n")
    (tree / "src/gromacs/external").symlink_to("../external")


def fetch(root: Path) -> None:
    note("fetching HIP's headers, ggml and GROMACS from newer Debian suites")
    root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
        downloads, unpacked = Path(scratch), Path(scratch, "unpacked")
        apt = private_apt(downloads)
        run(*apt, "update")
        run(*apt, "download", *HEADERS, cwd=downloads)
        for package in downloads.glob("*.deb"):
            run("dpkg", "-x", package, unpacked)
        for project, suite in SOURCE_SUITES.items():
            # Only the upstream archive matters, and it may arrive where the packaging does not.
            with contextlib.suppress(BenchError):
                run(*apt, "source", "--download-only", f"{project}/{suite}", cwd=downloads)
            archive = find(downloads, f"{project}_*.orig.tar.*z")
            note(f"unpacking {archive.name}")
            (unpacked / project).mkdir()
            run("tar", "xf", archive, "-C", unpacked / project, "--strip-components=1")
        configure_gromacs(unpacked / "gromacs")
        unpacked.rename(root)


def ggml(tree: Path) -> list[str]:
    return ["-DGGML_USE_HIP", "-DGGML_HIP_NO_VMM", "-D__HIP_PLATFORM_AMD__=1",
            f"-I{tree}/include", f"-I{tree}/src"]


def gromacs(tree: Path) -> list[str]:
    folders: list[Word] = ["src", "src/include", "api/legacy/include",
                           "src/external/thread_mpi/include", *tree.glob("src/gromacs/*/include")]
    return ["-DHAVE_CONFIG_H", "-DGMX_DOUBLE=0", "-ffast-math", "-munsafe-fp-atomics",
            "-fdenormal-fp-math=ieee", "-fcuda-flush-denormals-to-zero", "-fno-slp-vectorize",
            *(f"-I{tree / folder}" for folder in folders)]


PROJECTS: dict[str, Callable[[Path], list[str]]] = dict(ggml=ggml, gromacs=gromacs)


def clang_command(root: Path, project: str, source: str, cpu: str) -> list[Word]:
    """Fetches into `root` whatever the command names."""
    if not root.exists():
        fetch(root)
    device_libs = find(root / "usr/lib", "ocml.bc").parent
    return [llvm("clang++"), "-x", "hip", f"--rocm-path={root}/usr", f"-isystem{root}/usr/include",
            f"--rocm-device-lib-path={device_libs}", "-O3", "-w", "-DNDEBUG", "-std=gnu++17",
            f"--offload-arch={cpu}", "--offload-device-only",
            f"-D__AMDGCN_WAVEFRONT_SIZE={32 if is_rdna(cpu) else 64}",
            *PROJECTS[project](root / project), find(root / project, source)]
