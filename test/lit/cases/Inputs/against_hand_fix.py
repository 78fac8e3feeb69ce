"""Holds Spillway against the remedy by hand: within one wave of it, and with no more spills.

usage: against_hand_fix.py PLUGIN KERNELS [KERNEL:PROCESSOR:SIZE ...]
Without a choice, it takes every kernel below at every size and on every processor.
"""

import re
import subprocess
import sys

OCCUPANCY = ["-mllvm", "-spillway-goal=occupancy"]
PROCESSORS = ["gfx906", "gfx90a", "gfx942", "gfx1100"]
# The sizes, the flags of the remedy, and Spillway's flags.
KERNELS = {
    "persistent-tile-loop": ([24, 40, 48, 80], ["-DFIX"], OCCUPANCY),
    "sunk-consumers": ([16, 28, 40, 60], ["-DFIX"], OCCUPANCY),
    "big-kernarg-struct": ([96, 128, 200, 384], ["-DFIX"], []),
    "f64-poly-constants": ([3, 5, 7, 9], ["-mllvm", "-disable-machine-licm"], OCCUPANCY),
    "role-switch-loop": ([6, 12, 16, 24], ["-DFIX"], OCCUPANCY),
}


def figures(source, flags):
    """Waves, VGPR spills and SGPR spills of the kernel, which is the first function."""
    command = ["clang", "--target=amdgcn-amd-amdhsa", "-nogpulib", "-O3", "-S", "-o", "-", source]
    done = subprocess.run(command + flags, check=True, capture_output=True, text=True)
    assert not done.stderr, done.stderr
    keys = ["; Occupancy", "vgpr_spill_count", "sgpr_spill_count"]
    return [int(re.search(key + r": +(\d+)", done.stdout)[1]) for key in keys]


def holds(plugin, folder, kernel, processor, size):
    _, remedy, options = KERNELS[kernel]
    source, flags = f"{folder}/{kernel}.cl", [f"-mcpu={processor}", f"-DN={size}"]
    hand = figures(source, flags + remedy)
    ours = figures(source, flags + [f"-fplugin={plugin}"] + options)
    good = ours[0] >= hand[0] - 1 and ours[1] <= hand[1] and ours[2] <= hand[2]
    print("ok  " if good else "MISS", kernel, processor, size, "by hand", hand, "Spillway", ours)
    return good


plugin, folder, *choices = sys.argv[1:]
cases = [choice.split(":") for choice in choices] or [
    (kernel, processor, size)
    for kernel in KERNELS
    for processor in PROCESSORS
    for size in KERNELS[kernel][0]
]
sys.exit(not all([holds(plugin, folder, *case) for case in cases]))
