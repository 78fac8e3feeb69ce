#include "emulator/spaces.h"

#include <inttypes.h>
#include <string.h>

static unsigned queues_of(const Instruction *in, const Processor *processor) {
    if (in->space == SCALAR_MEMORY || in->space == SCALAR_BUFFER)
        return 1 << SCALAR_QUEUE;
    // From gfx10 on, stores have a counter of their own.
    bool vector = in->space != LDS && (in->result || processor->generation == 9);
    return vector << VECTOR_QUEUE | (in->space == LDS || in->space == FLAT) << LDS_QUEUE;
}

void assign_roles(Instruction *in, const Processor *processor, bool has_result, bool has_data) {
    Operand *next = in->operands, *end = in->operands + in->operand_count;
    if (in->space == BUFFER) {
        in->result = has_result ? next : NULL, in->data = has_data ? next : NULL;
        in->address = next + 1, in->base = next + 2;
    } else {
        in->result = has_result ? next++ : NULL;
        in->address = next++;
        in->data = has_data ? next++ : NULL;
        *(in->space == LDS ? &in->data2 : &in->base) = next < end ? next : NULL;
    }
    in->queues = queues_of(in, processor);
}

static Location in_scratch(Wave *wave, uint32_t offset) {
    if (!wave->run->processor->architected_scratch &&
        sgpr_pair(wave, FLAT_SCRATCH) != wave->scratch_address)
        FAULT_IN(wave, "flat scratch is not set up");
    return (Location){SCRATCH, offset, UINT64_MAX};
}

static Location in_buffer(Wave *wave, const Operand *descriptor, uint32_t index, uint32_t offset,
                          uint32_t scalar_offset, bool indexed) {
    const uint32_t *words = &wave->s[descriptor->reg];
    uint64_t base = sgpr_pair(wave, descriptor->reg) & low_bits(48);
    if (words[1] >> 31) {
        // Swizzled: the lanes' words alternate, and the scalar offset counts those of all lanes.
        uint64_t start = base + scalar_offset - wave->scratch_address;
        if (start % (4 * wave->size) || (start + (1ull << 31)) >> 32)
            FAULT_IN(wave, "the scratch descriptor or its offset is wrong");
        return (Location){SCRATCH, (uint32_t)((int64_t)start / wave->size + offset), UINT64_MAX};
    }
    uint64_t stride = bit_field(words[1], 16, 14), records = words[2];
    uint64_t room = indexed && stride ? (index < records ? UINT64_MAX : 0)
                                      : (offset < records ? records - offset : 0);
    return (Location){GLOBAL, base + scalar_offset + index * stride + offset, room};
}

Location locate(Wave *wave, const Instruction *in, unsigned lane) {
    const Modifiers *modifiers = &in->modifiers;
    uint64_t address = read_operand(wave, in->address, lane);
    uint64_t base = read_operand(wave, in->base, lane), sum = address + base + modifiers->offset;
    switch (in->space) {
    case LDS:
        return (Location){LDS, (uint32_t)sum, UINT64_MAX};
    case SCRATCH:
        return in_scratch(wave, sum);
    case BUFFER:
        return in_buffer(wave, in->base, modifiers->idxen ? address : 0,
                         (modifiers->offen ? address >> 32 * modifiers->idxen : 0) +
                             modifiers->offset,
                         read_operand(wave, in->base + 1, 0), modifiers->idxen);
    case SCALAR_BUFFER:
        return in_buffer(wave, in->address, 0, base + modifiers->offset, 0, false);
    case FLAT:
        if (address >> 32 == SHARED_APERTURE)
            return (Location){LDS, (uint32_t)sum, UINT64_MAX};
        if (address >> 32 == PRIVATE_APERTURE)
            return in_scratch(wave, sum);
        break;
    default:
        break;
    }
    return (Location){GLOBAL, sum, UINT64_MAX};
}

static uint8_t *scratch_bytes(Wave *wave, uint64_t offset, unsigned lane, unsigned size) {
    const Run *run = wave->run;
    if (!run->scratch_enabled)
        FAULT_IN(wave, "scratch is switched off");
    if (offset + size > run->scratch_bytes)
        FAULT_IN(wave, "offset %" PRIu64 " overruns %u bytes of scratch", offset,
                 run->scratch_bytes);
    return wave->scratch + (size_t)lane * run->scratch_bytes + offset;
}

void access_location(Wave *wave, Location location, unsigned lane, void *data, unsigned size,
                     bool write) {
    Run *run = wave->run;
    if (location.space == LDS && location.address + size > run->lds_bytes) {
        if (run->strict_lds)
            FAULT_IN(wave, "address %" PRIu64 " overruns %u bytes of LDS", location.address,
                     run->lds_bytes);
        location.room = location.address < run->lds_bytes ? run->lds_bytes - location.address : 0;
    }
    if (size > location.room) { // whole words beyond the end read as 0, and are not written
        if (!write)
            memset(data, 0, size);
        if (!(size = location.room & ~3u))
            return;
    }
    if (location.space == GLOBAL) {
        access_memory(&run->memory, location.address, data, size, write);
        return;
    }
    uint8_t *bytes = location.space == LDS ? run->lds + location.address
                                           : scratch_bytes(wave, location.address, lane, size);
    memcpy(write ? bytes : data, write ? data : bytes, size);
}

void count_scratch_access(Wave *wave, const Instruction *in) {
    uint64_t exec = exec_of(wave);
    if (exec && in->space != GLOBAL && in->space != LDS)
        wave->run->counts.scratch_accesses +=
            locate(wave, in, __builtin_ctzll(exec)).space == SCRATCH;
}
