"""Prints a kernel whose loop waits for memory, while values that are cheap to make live through it.

usage: scripted.py VALUES FACT...
"""

import sys

values = range(2, 2 + int(sys.argv[1]))
print("spillway-ir 2\nfunction k\nfacts processor=gfx90a kernel max-group-size=64", *sys.argv[2:])
print("bb0: -> bb1\n%0:v = ADDRESS | valu")
for value in values:
    print(f"%{value}:v = V_MOV | valu repeatable imm=1:{value}")
print("""bb1: freq=32 -> bb1, bb2
%1:v = LOAD %0 | vmem load
%0 = NEXT %1 | valu
BRANCH | salu wall terminator target=bb1
bb2:""")
for value in values:
    print(f"STORE %0, %{value} | vmem store")
