struct dim3 {
    unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void NAME(float *out) {
    __attribute__((shared)) float tile[5000];
    tile[__builtin_amdgcn_workitem_id_x()] = *out;
    __builtin_amdgcn_s_barrier();
    asm volatile("" ::: "v39");
    *out = tile[(int)out[1]];
}
