// Spillway's C API: LLVM IR in, machine code and the decisions behind it out.
//
// Any number of threads may compile at once. Errors are returned, LLVM's fatal ones included: to
// that end the first call installs LLVM's fatal error handler, of which a process has only one.
#ifndef SPILLWAY_SPILLWAY_H
#define SPILLWAY_SPILLWAY_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPILLWAY_API __attribute__((visibility("default")))

struct LLVMOpaqueModule; // LLVMModuleRef points to one

typedef enum { SPILLWAY_ASSEMBLY, SPILLWAY_OBJECT } SpillwayFileType;

typedef enum {
    SPILLWAY_O_DEFAULT, // -O2, as in llc
    SPILLWAY_O0,
    SPILLWAY_O1,
    SPILLWAY_O2,
    SPILLWAY_O3
} SpillwayOptLevel;

// Zero or NULL gives each field its default.
typedef struct {
    const char *triple;    // default: the module's
    const char *processor; // "gfx942"; default: the one that the module's functions name
    const char *features;  // "+xnack,-wavefrontsize32"
    SpillwayOptLevel opt_level;
    SpillwayFileType file_type;
    bool fuse_fp; // fuse any multiply and add, as -fp-contract=fast; default: where the IR allows
    const char *options;       // "-spillway-goal=occupancy ..."; these override SPILLWAY_OPTIONS
    bool want_remarks;         // fill the result's `remarks`
    bool want_kernels;         // fill the result's `kernels`
    const char *record_format; // "yaml" or "bitstream": fill the result's `record`
    const char *record_filter; // a regular expression: record only the passes that it matches
} SpillwayRequest;

typedef enum { SPILLWAY_PASSED, SPILLWAY_MISSED, SPILLWAY_ANALYSIS } SpillwayRemarkKind;

typedef struct {
    const char *key, *value;
} SpillwayArgument;

typedef struct {
    SpillwayRemarkKind kind;
    const char *pass; // "spillway", "spillway-sink", ...
    const char *name; // "Summary", ...
    const char *function;
    const char *file; // NULL without debug info
    unsigned line, column;
    const char *message;
    const SpillwayArgument *arguments;
    size_t argument_count;
} SpillwayRemark;

// A figure that depends on a function which LLVM had not compiled by then.
enum { SPILLWAY_UNKNOWN = -1 };

// LLVM's final figures.
typedef struct {
    const char *name;
    int waves; // per SIMD
    int vgprs, agprs, sgprs;
    int vgpr_spills, sgpr_spills;
    int scratch_bytes; // per lane
    int lds_bytes;     // per work-group
} SpillwayKernel;

// A kernel as a built file describes it. Its waves are those that can launch without dynamic LDS,
// or SPILLWAY_UNKNOWN on a processor that Spillway does not know.
typedef struct {
    SpillwayKernel figures;
    const char *processor; // "gfx90a"
    const char *target;    // "gfx90a:sramecc+:xnack-"
    const char *member;    // of an archive; otherwise NULL
    size_t code_object;    // which of the file's code objects holds it, from 0
    int max_waves;         // what its group size and LDS allow, however few registers it takes
    int group_size;        // the largest that it may be launched with
    int wave_size;
    size_t code_bytes;
    bool dynamic_stack; // its calls may need more scratch than `scratch_bytes`
} SpillwayBuiltKernel;

typedef struct {
    const char *data; // NULL if there is none; in a result, a zero byte lies behind its end
    size_t size;
} SpillwayBytes;

// What another compiler has made of one module.
typedef struct {
    SpillwayBytes object; // its relocatable code object
    SpillwayBytes ir;     // the optimised IR from which it generated that
    // If set, this supplies the IR instead, and is called only if a kernel could gain. It returns
    // NULL, or why there is no IR.
    const char *(*make_ir)(void *context, SpillwayBytes *ir);
    void *context;
} SpillwayBaseline;

// The result owns all that it points to.
typedef struct {
    const char *error; // NULL on success; otherwise there is no code and no record
    const char *log;   // warnings, and remarks that -pass-remarks selected, as llc prints them
    SpillwayBytes code, record;
    const SpillwayRemark *remarks;
    size_t remark_count;
    const SpillwayKernel *kernels;
    size_t kernel_count;
    // These come from spillway_read_built.
    const SpillwayBuiltKernel *built_kernels;
    size_t built_kernel_count;
    size_t code_object_count;
    size_t bitcode_count; // modules that only the linker will compile, as with -fgpu-rdc
} SpillwayResult;

// No function returns a NULL result. A NULL `request` asks for the defaults.

// Compiles bitcode or textual IR. Messages call the input `name`.
SPILLWAY_API SpillwayResult *spillway_compile_buffer(const void *data, size_t size,
                                                     const char *name,
                                                     const SpillwayRequest *request);
// Compiles a copy of the module, in a context of its own. Meanwhile no other thread may use the
// module's context.
SPILLWAY_API SpillwayResult *spillway_compile_module(struct LLVMOpaqueModule *module,
                                                     const SpillwayRequest *request);
// Compiles the baseline's IR, and takes Spillway's code for each kernel where it means the same and
// is better. The result's `code` replaces the baseline's object; if it has no data, that stays.
// `remarks` has a verdict for each kernel. Assembly is taken for all kernels or for none.
SPILLWAY_API SpillwayResult *spillway_guard(const SpillwayBaseline *baseline,
                                            const SpillwayRequest *request);
// Sets LLVM's own options, such as "-verify-machineinstrs", for the whole process. arguments[0] is
// the program's name. Call it while no thread compiles. Only the result's `error` is of interest.
SPILLWAY_API SpillwayResult *spillway_set_llvm_options(int count, const char *const *arguments);

// Lists the kernels in a code object, an offload bundle, or a host's object, archive, library or
// program, whichever compiler built it. `name` is its path.
SPILLWAY_API SpillwayResult *spillway_read_built(const void *data, size_t size, const char *name);
// Whether a file starts like one of those.
SPILLWAY_API bool spillway_is_built(const void *data, size_t size);

SPILLWAY_API void spillway_free_result(SpillwayResult *result);

// The value of a remark's argument, or NULL if it has none with that key.
SPILLWAY_API const char *spillway_remark_value(const SpillwayRemark *remark, const char *key);

SPILLWAY_API const char *spillway_version(void); // "0.1.0"

#ifdef __cplusplus
}
#endif

#endif
