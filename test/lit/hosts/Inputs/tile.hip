// The example kernel as HIP, with a little host code. It needs no HIP headers.
#define __global__ __attribute__((global))
struct dim3 {
    unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

extern "C" __global__ void tile(const float *__restrict a, float *__restrict c, unsigned ld,
                                unsigned tiles, unsigned depth) {
    const int N = 48;
    unsigned lane = __builtin_amdgcn_workitem_id_x();
    for (unsigned t = __builtin_amdgcn_workgroup_id_x(); t < tiles; t += 304) {
        float sums[N] = {};
#pragma nounroll
        for (unsigned k = 0; k < depth; k++)
#pragma unroll
            for (int i = 0; i < N; i++)
                sums[i] = sums[i] * a[(t * depth + k) * 1024 + lane] + (i + 1);
#pragma unroll
        for (int i = 0; i < N; i++)
            (c + (unsigned long)t * ld * N)[(lane ^ i) * ld + i] = sums[i];
    }
}

float checksum(const float *c, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += c[i] * (i ^ n);
    return sum;
}
