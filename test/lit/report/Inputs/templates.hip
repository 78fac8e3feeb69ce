// Kernels with names as long as those of template libraries.
#define KERNEL __attribute__((global))

struct dim3 {
    unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

namespace library::detail {
enum Layout { ROWS = 3 };
struct HalfPrecisionAccumulatorPolicy;
template <typename Policy, typename Other, int Warps> struct Tile {};
template <int Warps>
using Usual = Tile<HalfPrecisionAccumulatorPolicy, HalfPrecisionAccumulatorPolicy, Warps>;

template <typename Policy, int Depth, Layout, typename, typename T, bool Causal>
KERNEL void attention(const Policy *, const Policy *, T *) {}

#define INSTANCE(depth, warps, causal)                                                             \
    (void *)attention<HalfPrecisionAccumulatorPolicy, depth, ROWS, float, Usual<warps>, causal>
void *instances[] = {INSTANCE(64, 4, false), INSTANCE(64, 8, false), INSTANCE(128, 8, true)};

KERNEL void overloaded(Usual<1>, int) {}
KERNEL void overloaded(Usual<1>, float) {}
} // namespace library::detail

KERNEL void small(int) {}
