"""Runs pieces of assembly on the emulator, and checks what each does.

usage: assembly.py FILE

A piece stands under a line `case NAME PROCESSOR [wave64] [scratch]`. Its last line is `v1 is EXPR`,
with a Python expression of `lane`, or `stops with TEXT`. Where a piece has `<<a|b>>`, it runs
twice: with each `a`, which is the planted fault, and with each `b`.

One wave runs, with the lane in v0 and a buffer of 1,024 bytes in s[20:21]. The first 256 of them
take v1. It has 16 VGPRs, 256 bytes of LDS, and with `scratch` 16 bytes of that. Up to gfx10 the
scratch descriptor is in s[0:3], and the wave's offset in s7.
"""

import json
import re
import subprocess
import sys
import tempfile

KERNEL = """
.text
.globl k
.p2align 8
.type k,@function
k:
    s_load_dwordx2 s[20:21], {kernarg}, 0
    v_lshlrev_b32 v15, 2, v0
    {wait}
{body}
    {wait}
    global_store_dword v15, v1, s[20:21]
    s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
    .amdhsa_next_free_vgpr 16
    .amdhsa_next_free_sgpr 32
    .amdhsa_kernarg_size 8
    .amdhsa_group_segment_fixed_size 256
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_float_denorm_mode_32 3
    {directives}
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--{processor}
amdhsa.kernels:
  - {{.name: k, .symbol: k.kd, .args: [{{.value_kind: global_buffer, .offset: 0, .size: 8}}],
      .kernarg_segment_size: 8, .kernarg_segment_align: 8, .group_segment_fixed_size: 256,
      .private_segment_fixed_size: 0, .wavefront_size: {lanes}, .max_flat_workgroup_size: {lanes},
      .sgpr_count: 32, .vgpr_count: 16}}
.end_amdgpu_metadata
"""


def source(processor, lanes, scratch, body):
    architected = re.match(r"gfx(9[45]|1[12])", processor)
    directives = [f"private_segment_fixed_size {16 * scratch}"]
    if architected:
        directives += [f"enable_private_segment {scratch:d}"]
    else:
        directives += ["user_sgpr_private_segment_buffer 1",
                       f"system_sgpr_private_segment_wavefront_offset {scratch:d}"]
    directives += ["accum_offset 16"] * bool(re.match(r"gfx9(0a|[45])", processor))
    return KERNEL.format(
        kernarg="s[0:1]" if architected else "s[4:5]", processor=processor, lanes=lanes, body=body,
        wait="s_wait_kmcnt 0\ns_wait_loadcnt_dscnt 0" if "gfx12" in processor else "s_waitcnt 0",
        directives="\n".join(".amdhsa_" + line for line in directives))


def emulate(processor, lanes, text, folder):
    features = f"+wavefrontsize{lanes}" + ",+real-true16" * bool(re.match("gfx1[12]", processor))
    subprocess.run(["llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={processor}", "-filetype=obj",
                    f"-mattr={features}", "-o", "k.o"],
                   input=text, text=True, cwd=folder, check=True)
    subprocess.run(["ld.lld", "-shared", "k.o", "-o", "k.hsaco"], cwd=folder, check=True)
    done = subprocess.run(["spillway-emulate", "--buffer-bytes=1024", "--lds=0", "--limit=1000",
                           "--dump", "k.hsaco"], cwd=folder, capture_output=True, text=True)
    words = dict(re.findall(r"at (\d+): (\w+)", done.stderr))
    return json.loads(done.stdout), [int(words.get(f"{4 * i:08}", "-1"), 16) for i in range(lanes)]


def complaint(header, piece, folder):
    _, processor, *options = header.split()
    lanes = 64 if processor.startswith("gfx9") or "wave64" in options else 32
    body, _, claim = piece.rstrip().rpartition("\n")
    result, values = emulate(processor, lanes, source(processor, lanes, "scratch" in options, body),
                             folder)
    message = result.get("message", "")
    if found := re.fullmatch(r"\s*stops with (.+)", claim):
        return None if found[1] in message else f"it ends with '{message}'"
    expression = re.fullmatch(r"\s*v1 is (.+)", claim)[1]
    wrong = [f"lane {lane} has {value:#x}" for lane, value in enumerate(values)
             if value != eval(expression, {"lane": lane}) % 2**32]
    return message or (wrong[0] if wrong else None)


def main(path):
    with open(path, encoding="utf-8") as file:
        cases = re.findall(r"^case (.*)\n((?:  .*\n)+)", file.read(), re.MULTILINE)
    failed = not cases
    with tempfile.TemporaryDirectory() as folder:
        for header, body in cases:
            sides = {re.sub(r"<<(.*?)\|(.*?)>>", side, body): name
                     for side, name in ((r"\1", "planted"), (r"\2", "plain"))}
            for piece, name in sides.items():
                if found := complaint(header, piece, folder):
                    print(f"{header}, {name}: {found}")
                    failed = True
    return failed


sys.exit(main(*sys.argv[1:]))
