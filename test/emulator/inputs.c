// Synthetic inputs. They follow from the seed and the kernel's signature, never from its code, so
// that two builds of a kernel get the same.
#include "emulator/launch.h"
#include "model/random.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <string.h>

// The first seeds treat all arguments alike. Later ones draw for each.
static const struct {
    Fill fill;
    uint32_t integer;
} plain_inputs[] = {{FILL_FLOATS, 64}, {FILL_SMALL_INTEGERS, 3}, {FILL_BITS, 5},
                    {FILL_FLOATS, 4},  {FILL_SMALL_LONGS, 2},    {FILL_TINY_INTEGERS, 1}};
enum { PLAIN_INPUTS = sizeof plain_inputs / sizeof *plain_inputs };

static uint64_t draw(const Launch *launch, uint32_t offset) {
    return mix(mix(0, launch->settings->inputs), offset);
}

static void put(Launch *launch, uint32_t offset, uint64_t size, uint64_t value) {
    if (size <= sizeof value && offset + size <= launch->kernel->descriptor.kernarg_bytes)
        memcpy(launch->kernarg + offset, &value, size);
}

static void put_buffer(Launch *launch, uint32_t offset) {
    uint64_t inputs = launch->settings->inputs, seed = draw(launch, offset);
    Fill fill = inputs < PLAIN_INPUTS ? plain_inputs[inputs].fill
                : inputs % 2          ? seed % FILL_COUNT
                                      : seed % FILL_BITS;
    put(launch, offset, 8,
        add_seeded_buffer(&launch->run.memory, launch->settings->buffer_bytes, fill, seed));
}

static void put_integer(Launch *launch, uint32_t offset, uint64_t size) {
    static const uint32_t integers[] = {1, 2, 4, 8, 32, 64, 128, 256};
    uint64_t inputs = launch->settings->inputs;
    uint32_t value = inputs < PLAIN_INPUTS ? plain_inputs[inputs].integer
                                           : integers[draw(launch, inputs % 4 ? offset : 0) % 8];
    put(launch, offset, size, size == 1 ? draw(launch, offset) & 1 : value);
}

static void put_typed(Launch *launch, uint32_t offset, LLVMTypeRef type) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(launch->settings->module);
    uint64_t size = LLVMABISizeOfType(layout, type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            put_typed(launch, offset + LLVMOffsetOfElement(layout, type, i),
                      LLVMStructGetTypeAtIndex(type, i));
    } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        LLVMTypeRef element = LLVMGetElementType(type);
        for (uint64_t at = 0; at < size; at += LLVMABISizeOfType(layout, element))
            put_typed(launch, offset + at, element);
    } else if (kind == LLVMPointerTypeKind && size == 8) {
        put_buffer(launch, offset);
    } else if (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind) {
        put_integer(launch, offset, size);
    } else {
        double value = 0.5 + (double)(draw(launch, offset) % 96) / 64;
        Type format = kind == LLVMBFloatTypeKind ? BF16 : (Type){FLOATING, 8 * size};
        put(launch, offset, size, encode_float(value, format, 0));
    }
}

// The metadata does not tell floats from integers, nor where a structure holds pointers.
static LLVMTypeRef argument_type(const Launch *launch, unsigned index) {
    LLVMModuleRef module = launch->settings->module;
    LLVMValueRef function = module ? LLVMGetNamedFunction(module, launch->kernel->name) : NULL;
    if (!function || index >= LLVMCountParams(function))
        return NULL;
    LLVMAttributeRef by_reference = LLVMGetEnumAttributeAtIndex(
        function, index + 1, LLVMGetEnumAttributeKindForName("byref", strlen("byref")));
    return by_reference ? LLVMGetTypeAttributeValue(by_reference)
                        : LLVMTypeOf(LLVMGetParam(function, index));
}

static void put_value(Launch *launch, unsigned index) {
    const Argument *argument = &launch->kernel->arguments[index];
    LLVMTypeRef type = argument_type(launch, index);
    if (type)
        put_typed(launch, argument->offset, type);
    else if (argument->size <= 8)
        put_integer(launch, argument->offset, argument->size);
    for (uint32_t at = 0; !type && argument->size > 8 && at < argument->size; at += 4)
        put_integer(launch, argument->offset + at, 4);
}

static uint64_t hidden_value(const Launch *launch, const char *kind) {
    unsigned axis = (unsigned)(kind[strlen(kind) - 1] - 'x') % 3;
    if (strstr(kind, "block_count"))
        return launch->groups[axis];
    if (strstr(kind, "group_size"))
        return launch->group_size[axis];
    if (strstr(kind, "grid_dims"))
        return 3;
    return strstr(kind, "dynamic_lds_size") ? launch->dynamic_lds : 0;
}

static void choose_group_size(Launch *launch) {
    const Kernel *kernel = launch->kernel;
    const uint32_t *given = launch->settings->group_size[0] ? launch->settings->group_size
                                                            : kernel->required_group_size;
    uint32_t *size = memcpy(launch->group_size, given, sizeof launch->group_size);
    if (size[0])
        return;
    // An author who lowers the limit mostly launches just that many.
    uint32_t items =
        kernel->max_group_size && kernel->max_group_size < 1024 ? kernel->max_group_size : 128;
    uint32_t row = (uint32_t[]){wave_size_of(kernel), 32, 8}[launch->settings->inputs % 3];
    LLVMModuleRef module = launch->settings->module;
    bool reads_y =
        module && LLVMGetNamedFunction(module, "llvm.amdgcn.workitem.id.y") && items % row == 0;
    size[0] = reads_y ? row : items, size[1] = items / size[0], size[2] = 1;
}

// As HSA's packet for a dispatch.
static void make_packet(Launch *launch) {
    const uint32_t *size = launch->group_size;
    uint32_t *packet = launch->packet;
    packet[0] = 3 << 16, packet[1] = size[0] | size[1] << 16, packet[2] = size[2];
    for (int axis = 0; axis < 3; axis++)
        packet[3 + axis] = size[axis] * launch->groups[axis];
    packet[6] = launch->kernel->descriptor.scratch_bytes, packet[7] = launch->run.lds_bytes;
    launch->packet_address =
        add_given_buffer(&launch->run.memory, packet, sizeof launch->packet, UINT64_MAX);
}

void make_inputs(Launch *launch) {
    const Kernel *kernel = launch->kernel;
    Run *run = &launch->run;
    memcpy(launch->groups, launch->settings->groups, sizeof launch->groups);
    if (!launch->groups[0]) // a second group can hide what the first got wrong
        launch->groups[0] = 1 + launch->settings->inputs % 2;
    choose_group_size(launch);
    uint32_t fixed_lds = kernel->descriptor.lds_bytes, next_lds = (fixed_lds + 15) & ~15u;
    uint32_t free_lds =
        next_lds < run->processor->lds_bytes ? run->processor->lds_bytes - next_lds : 0;
    if (launch->settings->dynamic_lds > free_lds)
        stop_run(&run->stop, UNSUPPORTED, "only %u bytes of LDS are left", free_lds);
    launch->dynamic_lds =
        launch->settings->dynamic_lds < 0 ? free_lds : launch->settings->dynamic_lds;
    run->lds_bytes = launch->dynamic_lds ? next_lds + launch->dynamic_lds : fixed_lds;
    launch->dynamic_lds_start = next_lds;
    make_packet(launch);
    run->texels = add_seeded_buffer(&run->memory, 0, FILL_BITS, 0);

    // LLVM widens loads of arguments beyond their end.
    uint64_t size = kernel->descriptor.kernarg_bytes + 64ull;
    launch->kernarg = allocate(size, 1);
    launch->kernarg_address = add_given_buffer(&run->memory, launch->kernarg, size, UINT64_MAX);
    unsigned lds_arguments = 0;
    for (unsigned i = 0; i < kernel->argument_count; i++)
        lds_arguments += !strcmp(kernel->arguments[i].kind, "dynamic_shared_pointer");
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        const Argument *argument = &kernel->arguments[i];
        if (!strcmp(argument->kind, "by_value")) {
            put_value(launch, i);
        } else if (!strncmp(argument->kind, "hidden_", 7)) {
            put(launch, argument->offset, argument->size, hidden_value(launch, argument->kind));
        } else if (lds_arguments && !strcmp(argument->kind, "dynamic_shared_pointer")) {
            put(launch, argument->offset, argument->size, next_lds);
            next_lds += launch->dynamic_lds / lds_arguments & ~15u;
        } else {
            put_buffer(launch, argument->offset);
        }
    }
}

void fill_dynamic_lds(Launch *launch) {
    for (uint32_t at = 0; at + 4 <= launch->dynamic_lds; at += 4)
        memcpy(launch->run.lds + launch->dynamic_lds_start + at,
               &(uint32_t){moderate_floats(draw(launch, at))}, 4);
}
