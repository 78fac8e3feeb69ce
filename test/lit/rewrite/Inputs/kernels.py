"""Writes OpenCL kernels without races, in the shapes that the rewrites look for.

usage: kernels.py FOLDER FIRST_SEED LAST_SEED

Barriers divide a kernel into phases. In each, the tile and the buffer `shared` are either written,
every thread to places of its own, or read anywhere. So a load of `shared` that moves across the
wrong barrier or store changes the result.
"""

import random
import sys
from pathlib import Path

PROCESSORS = ("gfx906", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201")
HEAD = """// -mcpu={cpu}
#define BARRIER __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), \\
  __builtin_amdgcn_s_barrier(), __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")
#pragma clang fp contract(fast)
typedef struct {{ uint words[4]; }} __attribute__((aligned(16))) Quad;
kernel __attribute__((reqd_work_group_size(128, 1, 1)))
void test(global uint *out, global uint *shared, global const uint *plain,
          global const uint *restrict fixed, uint n, uint m) {{
  local uint tile[128 * 8] __attribute__((aligned(16)));
  uint l = __builtin_amdgcn_workitem_id_x(), k = 0, x[20];
  float product = 0.1f, sum = l;
  {volatile} uint id = l;
  out += __builtin_amdgcn_workgroup_id_x() * 8192;
  shared += __builtin_amdgcn_workgroup_id_x() * 8192;
  _Pragma("unroll") for (uint i = 0; i < 20; i++) x[i] = l * i + m;
  _Pragma("unroll") for (uint i = 0; i < 8; i++) tile[i * 128 + l] = l + i;
  BARRIER;
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick, self.below = self.random.choice, self.random.randrange
        self.writes_shared = self.chance(0.5)

    def chance(self, odds):
        return self.random.random() < odds

    def x(self):
        return f"x[{self.below(20)}]"

    def condition(self):
        simple = (f"l + k * {self.below(40)} < {self.below(160)}",
                  f"(l ^ k) & {1 << self.below(7)}",
                  f"(m + k) % {2 + self.below(3)}",
                  f"l % {2 + self.below(5)} != n % 3")
        if self.chance(0.2):
            return f"({self.pick(simple)}) {self.pick(('&&', '||'))} ({self.pick(simple)})"
        return f"{self.x()} & 4" if self.chance(0.05) else self.pick(simple)

    def index(self):
        return self.pick((f"k * 128 + l + {self.below(999)}",
                          f"(id * 3 + k) % {500 + self.below(99)}",
                          "(l + k * m) / (l % 5 + 1) % 1024",
                          f"(l ^ {self.below(128)}) + 128 * k",
                          f"fixed[l + k + {self.below(99)}] % 512",
                          f"(l < 50 ? k : l) + {self.below(9)}"))

    def own_place(self):
        return f"shared[(k + {self.below(3)}) % 8 * 128 + l]"

    def load(self, writing):
        buffer = self.pick(("shared", "shared", "plain", "fixed"))
        if buffer == "shared" and writing:
            return self.own_place()
        return f"{buffer}[{self.index()}]"

    def guarded(self, target, writing):
        load = self.load(writing)
        return self.pick((
            f"{target} = {load};",
            f"if ({self.condition()}) {target} = {load}; else {target} = 0;",
            f"if ({self.condition()}) {target} = {load} * 3 + {self.load(writing)};",
            f"{target} = {self.condition()} ? {load} : "
            f"{self.pick(('7', 'l', self.load(writing)))};",
            f"if ({self.condition()}) {target} = {self.condition()} ? {load} : 1;"))

    def fill(self, writing):
        if self.chance(0.2):
            return [f"((local Quad *)tile)[{i} * 128 + l] = "
                    f"((global const Quad *)plain)[{self.index()}];" for i in range(2)]
        return [self.guarded(f"tile[{i} * 128 + l]", writing) for i in range(1 + self.below(8))]

    def work(self, reads_tile):
        def source():
            return f"tile[(l * 5 + {self.below(999)}) % 1024]" if reads_tile else self.x()

        return [f"{self.x()} += ({source()} ^ {self.x()}) * 5;"
                for _ in range(self.pick((2, 20, 40)))]

    def fork(self):
        def arm():
            return " ".join(f"x[{i}] = x[{i}] * {3 + 2 * self.below(9)} + "
                            f"{self.pick(('l', self.x()))};"
                            for i in range(20) if self.chance(0.95))

        more = f"else if ((k ^ m) & 2) {{ {arm()} out[4096 + l] = k; }}" * self.chance(0.4)
        return [f"if ((k + n) % 3) {{ {arm()} x[0] += fixed[l + k]; }}",
                f"{more} else {{ {arm()} }}"]

    def phase(self, fills):
        writing = self.writes_shared and self.chance(0.4)
        parts = [self.fill(writing) if fills else self.work(True)]
        if self.chance(0.4):
            parts.append([self.guarded(self.x(), writing) for _ in range(1 + self.below(4))])
        if writing:
            parts.append([f"if ({self.condition()}) " * self.chance(0.5)
                          + f"{self.own_place()} = {self.x()};"])
        if self.chance(0.5):  # a product and its sum, which LLVM fuses only within a block
            parts.append([self.pick((f"product = {self.x()} % 999 * 0.37f;", "sum += product;",
                                     "product = sum * 0.77f;", "sum = product - sum * 0.3f;"))])
        if self.chance(0.15):
            parts.append(self.fork())
        if self.chance(0.15):
            parts.append(['_Pragma("nounroll")',
                          f'for (uint j = 0; j < {self.pick(("3", "l % 3"))}; j++)',
                          "{", *self.work(not fills), "}"])
        self.random.shuffle(parts)
        return [line for part in parts for line in part] + ["BARRIER;"]

    def loop(self, count, body):
        return [f'_Pragma("nounroll") for (k = 0; k < {count}; k++) {{', *body, "}", "k = 1;"]

    def tiles(self):
        phases = [line for i in range(self.pick((2, 2, 4))) for line in self.phase(i % 2 == 0)]
        return self.loop(self.pick(("n % 7", "4", "m % 5 + 1")), phases)

    def stream(self):
        loads = [self.guarded(self.x(), True) for _ in range(1 + self.below(4))]
        store = [f"{self.own_place()} = {self.x()};"] * self.writes_shared
        leave = [f"if ({self.condition()}) break;"] * self.chance(0.2)
        count = self.pick(("n % 7", "l % 5"))
        return self.loop(count, loads + self.work(False) + store + leave) + ["BARRIER;"]

    def rows(self):
        step = self.pick(("m % 64 * 4", "256"))
        starts = [f"global const char *p{i} = (global const char *)plain"
                  f" + fixed[l + {i}] % 999 * 4;" for i in range(10)]
        body = [f"x[{i}] += *(global const uint *)(p{i} + {4 * self.below(3)}); p{i} += {step};"
                for i in range(10)]
        return ["{", *starts, *self.loop(self.pick(("n % 7", "l % 5")), body), "}"]

    def array(self):
        size = self.pick((36, 40, 70))

        def place():
            return self.pick((f"(k + m) % {size}", f"(l + k) % {size}",
                              f"k % 9 + {self.below(size - 9)}"))

        body = [f"a[{place()}] += {self.x()}; {self.x()} ^= a[{place()}];" for _ in range(2)]
        return [f"{{ uint a[{size}] = {{{self.pick(('0', '1, 2, 3'))}}};",
                *self.loop("n % 7 + 2", body),
                f"x[1] += a[{size - 1}] + a[{place()}]; }}"]

    def quotients(self):
        return ["{", *(f"float q{i} = (float)(n % 9) / (m % 7 + {i + 1});" for i in range(10)),
                *self.loop("n % 7", [f"x[{i}] = x[{i}] % 99 * q{i} + l;" for i in range(10)]), "}"]

    def kernel(self):
        shapes = (self.tiles,) * 5 + (self.stream, self.stream, self.rows, self.array,
                                      self.quotients, lambda: self.phase(True) + self.phase(False))
        body = [line for _ in range(1 + self.below(2)) for line in self.pick(shapes)()]
        head = HEAD.format(cpu=self.pick(PROCESSORS),
                           volatile="volatile" * self.chance(0.2))
        body += ["for (uint i = 0; i < 20; i++) out[i * 128 + l] = x[i];",
                 "out[3000 + l] = as_uint(sum + product);", "}", ""]
        return head + "\n".join(body)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(int(sys.argv[2]), int(sys.argv[3]) + 1):
        (folder / f"{seed}.cl").write_text(Writer(seed).kernel())
