// With ARRAY, a kernel gains scratch. With RECURSIVE, it gains a dynamic stack.
#define GLOBAL __attribute__((global))

struct dim3 {
    unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

#ifdef RECURSIVE
__attribute__((device, noinline)) static void walk(volatile int *p, int n) {
    if (n)
        walk(p, n - 1);
    *p = n;
}
#endif

template <typename T> GLOBAL void fill(T *out, int n) {
#if defined(ARRAY)
    volatile T kept[256];
    out[0] = kept[n];
#elif defined(RECURSIVE)
    walk((int *)out, n);
#else
    out[0] = n;
#endif
}

template GLOBAL void fill<float>(float *, int);
