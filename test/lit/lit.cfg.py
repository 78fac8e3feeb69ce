"""Settings of all tests. Run them with `tools/dev test`, or `lit build/test/lit/FOLDER`."""

import os
import shlex
import shutil

import lit.formats
from lit.TestingConfig import SubstituteCaptures

source_dir = config.spillway_source_dir
build_dir = config.spillway_build_dir
plugin = os.path.join(build_dir, "lib", "libspillway.so")

config.name = "Spillway"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".mir", ".cl", ".c", ".hip", ".sw", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(source_dir, "test", "lit")
config.test_exec_root = os.path.join(build_dir, "test", "lit")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(build_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
config.environment["FILECHECK_OPTS"] = "--allow-unused-prefixes=false"

config.available_features.add(f"llvm-{config.llvm_major}")
if shutil.which("clang-19"):
    config.available_features.add("clang-19")

# LLVM 21's llc has no pass plugins, and its clang loads them only after reading -mllvm.
load = "-load-pass-plugin"
if config.llvm_major < 22:
    load = "-load"
    config.substitutions.append(("-fpass-plugin=%plugin", "-fplugin=%plugin -fpass-plugin=%plugin"))

# A path may hold spaces, so each that stands outside quotes gets its own.
outside_quotes = r"""(?=(?:[^"']|"[^"]*"|'[^']*')*$)"""
config.substitutions += [
    (r"(%(?:[sSpt]|plugin|examples|root|build))\b" + outside_quotes, SubstituteCaptures(r'"\1"')),
    (r"%llc\b", f"llc {load}={shlex.quote(plugin)} -verify-machineinstrs"),
    (r"%clang-cl\b", "clang --target=amdgcn-amd-amdhsa -nogpulib -O3"),
    (r"%llvm-major\b", str(config.llvm_major)),
    (r"%plugin\b", plugin),
    (r"%examples\b", os.path.join(source_dir, "examples")),
    (r"%root\b", source_dir),
    (r"%build\b", build_dir),
]
