// Stands in for HIP's headers.
#define __launch_bounds__(size) __attribute__((amdgpu_flat_work_group_size(1, size)))

static inline __attribute__((device)) float multiply_add(float a, float b, float c) {
    return __builtin_fmaf(a, b, c);
}
