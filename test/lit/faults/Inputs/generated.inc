// What the two generated kernels share.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define B(x) __builtin_amdgcn_##x
#define BAR __builtin_amdgcn_fence(__ATOMIC_RELEASE,"workgroup");__builtin_amdgcn_s_barrier();__builtin_amdgcn_fence(__ATOMIC_ACQUIRE,"workgroup")
#if WAVE==64
#define BALLOT(c) B(ballot_w64)(c)
#else
#define BALLOT(c) ((ulong)B(ballot_w32)(c))
#endif
#define ROT(a,k) ((a)<<(k)|(a)>>(32-(k)))
#define AS(t,x) __builtin_astype(x,t)
#define FB(x) AS(uint,(float)(x))
#define DB(x) AS(ulong,(double)(x))
#define HB(x) ((uint)AS(ushort,(half)(x)))
#define NOUNROLL _Pragma("nounroll")
#define INLINE static inline __attribute__((always_inline))
INLINE float cf(float x){return __builtin_fminf(__builtin_fmaxf(x,-4096.f),4096.f);}
INLINE double cd(double x){return __builtin_fmin(__builtin_fmax(x,-4096.),4096.);}
INLINE half ch(half x){return __builtin_fminf16(__builtin_fmaxf16(x,(half)-8),(half)8);}
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#pragma OPENCL FP_CONTRACT OFF
