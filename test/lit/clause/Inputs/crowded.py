"""Prints MIR with a clause in one register file while the other file is crowded."""

FUNCTION = """---
name: {name}
tracksRegLiveness: true
machineFunctionInfo: {{ isEntryFunction: true, occupancy: 10 }}
body: |
  bb.0:
    liveins: {source}
    %0:{address} = COPY {source}
{fill}    %100:{result} = {load}
    %101:{result} = {load}
{drain}    S_ENDPGM 0, implicit %100, implicit %101
...
"""


def function(count, move, **parts):
    others = range(1, count + 1)
    return FUNCTION.format(fill="".join(f"    %{i}:{move.format(i)}\n" for i in others),
                           drain="".join(f"    S_NOP 0, implicit %{i}\n" for i in others), **parts)


print(function(70, "vgpr_32 = V_MOV_B32_e32 {}, implicit $exec", name="scalar",
               source="$sgpr4_sgpr5", address="sreg_64", result="sreg_32_xm0_xexec",
               load="S_LOAD_DWORD_IMM %0, 0, 0 :: (load (s32), addrspace 4)"))
print(function(85, "sgpr_32 = S_MOV_B32 {}", name="vector",
               source="$vgpr0_vgpr1", address="vreg_64", result="vgpr_32",
               load="GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec :: (load (s32), addrspace 1)"))
