// The parts of a loop over tiles, from which the tests build their kernels.
#define ID __builtin_amdgcn_workitem_id_x()
#define BARRIER                                                                                    \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(),           \
        __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")
#define KERNEL(name, qualifier)                                                                    \
    kernel __attribute__((reqd_work_group_size(128, 1, 1))) void name(                             \
        global uint *out, global uint *qualifier in, local uint *tile, uint n)
#define EACH_TILE _Pragma("nounroll") for (uint k = 0; k < n; k++)
#define FILL tile[ID] = in[k * 128 + ID]
#define WORK _Pragma("unroll") for (uint i = 0; i < 32; i++) sum = sum * 3 + tile[(ID + i) % 128]
