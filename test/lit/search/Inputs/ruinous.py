"""Prints a kernel that must spill, with one value whose many uses would each need a clone."""

held = range(20, 60)
print("spillway-ir 2\nfunction k\nfacts processor=gfx906 kernel max-group-size=64 num-vgpr=32")
print("bb0: -> bb1\n%0:v = ADDRESS | valu per-thread")
for value in held:
    print(f"%{value}:v = LOAD %0 | vmem load per-thread")
print("%4:v = CHAIN %0 | valu repeatable per-thread slots=4")
print("bb1: freq=32 -> bb1, bb2")
for peak in range(100, 120):
    print("WORK %4 | valu per-thread wall")
    print(f"%{peak}:v2 = MAKE | valu per-thread wall")
    print(*[f"WORK %{peak} | valu per-thread wall"] * 10, sep="\n")
print("BRANCH | salu wall terminator target=bb1\nbb2:")
for value in held:
    print(f"STORE %0, %{value} | vmem store per-thread")
