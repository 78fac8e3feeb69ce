"""Prints one matrix-core kernel for gfx942 as JSON: its LLVM IR, Triton's own assembly, and its
bytes of dynamic LDS. Needs Triton, but no GPU.

usage: python triton_kernels.py KERNEL-TILE-TILE-TILE-WARPS-WAVES
"""
# mypy: disable-error-code="import", allow-untyped-decorators

import json
import sys

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def attention(a: tl.tensor, b: tl.tensor, c: tl.tensor, out: tl.tensor, n: tl.tensor,
              stride: tl.tensor, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr) -> None:
    rows, depth = tl.program_id(0) * M + tl.arange(0, M), tl.arange(0, K)
    query = tl.load(a + rows[:, None] * stride + depth[None, :], mask=rows[:, None] < n, other=0.0)
    top, total = tl.full([M], -1e30, tl.float32), tl.zeros([M], tl.float32)
    result = tl.zeros([M, K], tl.float32)
    for start in range(0, n, N):
        cols = start + tl.arange(0, N)
        key = tl.load(b + cols[None, :] * stride + depth[:, None],
                      mask=cols[None, :] < n, other=0.0)
        logits = tl.where(rows[:, None] >= cols[None, :], tl.dot(query, key), -1e30)
        new_top = tl.maximum(top, tl.max(logits, 1))
        weights, shrink = tl.exp2(logits - new_top[:, None]), tl.exp2(top - new_top)
        top, total = new_top, total * shrink + tl.sum(weights, 1)
        value = tl.load(c + cols[:, None] * stride + depth[None, :],
                        mask=cols[:, None] < n, other=0.0)
        result = tl.dot(weights.to(tl.float16), value, result * shrink[:, None])
    tl.store(out + rows[:, None] * stride + depth[None, :], result / total[:, None],
             mask=rows[:, None] < n)


@triton.jit
def matmul(a: tl.tensor, b: tl.tensor, c: tl.tensor, out: tl.tensor, n: tl.tensor,
           stride: tl.tensor, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr) -> None:
    across = tl.cdiv(n, N)
    for tile in range(tl.program_id(0), tl.cdiv(n, M) * across, 304):
        rows, cols = tile // across * M + tl.arange(0, M), tile % across * N + tl.arange(0, N)
        result = tl.zeros([M, N], tl.float32)
        for start in range(0, n, K):
            depth = start + tl.arange(0, K)
            left = tl.load(a + rows[:, None] * stride + depth[None, :],
                           mask=depth[None, :] < n, other=0.0)
            right = tl.load(b + depth[:, None] * stride + cols[None, :],
                            mask=depth[:, None] < n, other=0.0)
            result = tl.dot(left, right, result)
        result = tl.maximum(result + tl.load(c + cols)[None, :], 0.0)
        inside = (rows[:, None] < n) & (cols[None, :] < n)
        tl.store(out + rows[:, None] * stride + cols[None, :], result, mask=inside)


def main(configuration: str) -> None:
    name, *numbers = configuration.split("-")
    *tiles, warps, waves = map(int, numbers)
    signature = dict.fromkeys(("a", "b", "c", "out"), "*fp16") | dict(n="i32", stride="i32")
    signature |= dict.fromkeys("MNK", "constexpr")
    aligned = {(index,): [["tt.divisibility", 16]] for index in range(6)}
    kernel = dict(attention=attention, matmul=matmul)[name]
    compiled = triton.compile(
        triton.compiler.ASTSource(kernel, signature, dict(zip("MNK", tiles)), aligned),
        target=GPUTarget("hip", "gfx942", 64),
        options=dict(num_warps=warps, waves_per_eu=waves, num_stages=1 + (name == "matmul")))
    json.dump(dict(ir=compiled.asm["llir"], assembly=compiled.asm["amdgcn"],
                   lds=compiled.metadata.shared), sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
