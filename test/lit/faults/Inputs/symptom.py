"""Reads assembly, and prints how often it shows the symptom of one fault.

usage: symptom.py NAME
"""

import re
import sys


def wide_loads_behind_stores(text):
    return len(re.findall(r"global_load_dwordx[34]", text.partition("s_cbranch")[2]))


def jumps_through_pending_loads(text):
    assert "s_getpc_b64" in text
    pending, count = set(), 0
    for line in text.splitlines():
        if re.search(r"lgkmcnt\(0\)|s_wait_kmcnt 0x0", line):
            pending.clear()
        elif found := re.search(r"(s_load_\w+|s_getpc_b64) s\[(\d+):(\d+)\]", line):
            written = set(range(int(found[2]), int(found[3]) + 1))
            if found[1] == "s_getpc_b64":
                count += bool(written & pending)
            else:
                pending |= written
    return count


def reads_ahead_of_the_wait(text):
    pending, count = set(), 0
    for line in re.search(r"Inner Loop.*?\n(.*?)s_cbranch", text, re.S)[1].splitlines() * 2:
        if "vmcnt(0)" in line:
            pending.clear()
        elif "global_load" in line:
            pending.add(re.search(r"v(\d+)", line)[1])
        else:
            count += bool(pending & set(re.findall(r"\bv(\d+)", line)))
    return count


def conversions_ahead_of_the_mode(text):
    assert "v_cvt_pk" in text
    return text.partition("s_setreg")[0].count("v_cvt_pk")


def longest_loop(text):
    """In vector instructions, to the nearest 16."""
    loops = re.findall(r"Inner Loop.*?s_cbranch", text, re.S)
    return max(round(loop.count("\tv_") / 16) * 16 for loop in loops)


print(globals()[sys.argv[1]](sys.stdin.read()))
