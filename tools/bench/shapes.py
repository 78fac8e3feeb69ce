"""LLVM IR for kernels that are short of registers and grow linearly with a size N."""

from collections.abc import Callable

LIVE = 96  # values carried through the kernel; its 8 waves leave 64 VGPRs on gfx90a
GLOBAL = "ptr addrspace(1)"


class Builder:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.live: list[str] = []

    def emit(self, *lines: str) -> None:
        self.lines += lines

    def value(self, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.emit(f"  {name} = {instruction}")
        return name

    def op(self, opcode: str, a: str, b: str | int) -> str:
        return self.value(f"{opcode} i32 {a}, {b}")

    def element(self, base: str, index: str | int) -> str:
        return self.value(f"getelementptr inbounds i32, {GLOBAL} {base}, i32 {index}")

    def load(self, base: str, index: str | int) -> str:
        return self.value(f"load i32, {GLOBAL} {self.element(base, index)}")

    def store(self, word: str, base: str, index: int) -> None:
        self.emit(f"  store i32 {word}, {GLOBAL} {self.element(base, index)}")

    def fold(self, total: str, words: list[str]) -> str:
        """Mixes words into total, in an order that cannot be reassociated."""
        for word in words:
            total = self.op("xor", self.op("mul", total, "%n"), word)
        return total


def block(ir: Builder, n: int) -> str:
    """One straight-line block of N chains, all ready at once."""
    return ir.fold("%id", [ir.op("mul", ir.op("xor", ir.live[i % LIVE], i + 1), ir.live[i * 7 % 89])
                           for i in range(n)])


def regions(ir: Builder, n: int) -> str:
    """One block cut into N scheduling regions, with values live across all of them."""
    live = ir.live
    for i in range(n):
        for j in (i % LIVE, (i + LIVE // 2) % LIVE):
            live[j] = ir.op("xor", ir.op("mul", live[j], live[j - 7]), live[j - 13])
        ir.emit("  call void @llvm.amdgcn.s.setprio(i16 0)")  # a scheduling boundary
    return "%id"


def blocks(ir: Builder, n: int) -> str:
    """N divergent if/else diamonds, with values live across all of them."""
    live = ir.live
    for i in range(n):
        j = i % LIVE
        taken = ir.op("icmp ult", live[j - 1], live[j - 2])
        ir.emit(f"  br i1 {taken}, label %then{i}, label %else{i}", f"then{i}:")
        a = ir.op("mul", live[j], live[j - 7])
        ir.store(a, "%dst", i)  # keeps the branch from becoming a select
        ir.emit(f"  br label %join{i}", f"else{i}:")
        b = ir.op("xor", live[j], live[j - 13])
        ir.emit(f"  br label %join{i}", f"join{i}:")
        live[j] = ir.value(f"phi i32 [{a}, %then{i}], [{b}, %else{i}]")
    return "%id"


def invariants(ir: Builder, n: int) -> str:
    """A loop that uses N hoisted values, each cheap to recompute."""
    hoisted = [ir.op("mul", ir.op("xor", "%id", i + 1), ir.live[i % 4]) for i in range(n)]
    del ir.live[4:]  # all the pressure comes from the hoisted values
    ir.emit("  br label %loop", "loop:",
            "  %i = phi i32 [0, %entry], [%next, %loop]",
            "  %sum = phi i32 [%id, %entry], [%total, %loop]")
    ir.emit(f"  %total = add i32 {ir.fold('%sum', hoisted)}, {ir.load('%src', '%i')}",
            "  %next = add i32 %i, 1")
    ir.emit(f"  br i1 {ir.op('icmp ult', '%next', '%n')}, label %loop, label %exit", "exit:")
    return "%total"


def memory(ir: Builder, n: int) -> str:
    """N pairs of a load and a store that may alias."""
    live = ir.live
    for i in range(n):
        j = i % LIVE
        live[j] = ir.op("xor", live[j], ir.load("%in", ir.op("and", live[j - 7], 1023)))
        ir.store(live[j - 13], "%dst", 2 * i)
    return "%id"


SHAPES: dict[str, Callable[[Builder, int], str]] = {
    shape.__name__: shape for shape in (block, regions, blocks, invariants, memory)}


def generate(shape: str, n: int) -> str:
    ir = Builder()
    ir.emit('target triple = "amdgcn-amd-amdhsa"',
            f"define amdgpu_kernel void @{shape}({GLOBAL} %out, {GLOBAL} %in, i32 %n) #0 {{",
            "entry:",
            "  %id = call i32 @llvm.amdgcn.workitem.id.x()",
            f"  %src = getelementptr inbounds i32, {GLOBAL} %in, i32 %id",
            f"  %dst = getelementptr inbounds i32, {GLOBAL} %out, i32 %id")
    ir.live = [ir.load("%src", 2 * i) for i in range(LIVE)]
    ir.store(ir.fold(SHAPES[shape](ir, n), ir.live), "%dst", 0)
    ir.emit("  ret void", "}", 'attributes #0 = { "amdgpu-waves-per-eu"="8" }', "")
    return "\n".join(ir.lines)
