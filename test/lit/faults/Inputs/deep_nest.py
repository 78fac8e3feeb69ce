"""Prints machine IR with N nested loops, and repeatable values that live through them."""

import sys

depth = int(sys.argv[1])
print("spillway-ir 2\nfunction f\nfacts processor=gfx90a kernel\nbb0: -> bb1")
for value in range(32):
    print(f"%{value}:v = MAKE | valu repeatable")
for block in range(1, depth + 1):
    print(f"bb{block}: -> bb{block + 1}\nUSE %{block % 32} | valu ordered")
for block in range(depth + 1, 2 * depth + 1):
    header = f"bb{2 * depth + 1 - block}"
    print(f"bb{block}: -> {header}, bb{block + 1}\nBRANCH | salu wall terminator target={header}")
print(f"bb{2 * depth + 1}:")
