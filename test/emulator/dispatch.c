// Starts waves as the kernel descriptor asks, and lets them take turns between barriers.
#include "emulator/launch.h"
#include "emulator/spaces.h"
#include "model/random.h"

#include <string.h>

enum { DYNAMIC_STACK_BYTES = 16 << 10, MAX_SCRATCH_BYTES = 1 << 20, MAX_GROUP_SIZE = 1024 };

static void read_allocation(Run *run, const Kernel *kernel) {
    const Descriptor *descriptor = &kernel->descriptor;
    const Processor *processor = run->processor;
    unsigned granule = processor->unified_agprs || wave_size_of(kernel) == 32 ? 8 : 4;
    unsigned vectors = (bit_field(descriptor->rsrc1, 0, 6) + 1) * granule;
    run->vgpr_count = run->agpr_count = vectors;
    if (processor->unified_agprs) {
        run->vgpr_count = (bit_field(descriptor->rsrc3, 0, 6) + 1) * 4;
        run->agpr_count = vectors > run->vgpr_count ? vectors - run->vgpr_count : 0;
    }
    run->sgpr_count =
        processor->generation == 9 ? (bit_field(descriptor->rsrc1, 6, 4) + 1) * 8 : VCC;
    run->scratch_enabled = descriptor->rsrc2 & 1;
    if (descriptor->scratch_bytes > MAX_SCRATCH_BYTES)
        stop_run(&run->stop, OVER_LIMIT, "more than %d bytes of scratch", MAX_SCRATCH_BYTES);
    run->scratch_bytes = ((descriptor->scratch_bytes + 3) & ~3u) +
                         bit_field(descriptor->properties, 11, 1) * DYNAMIC_STACK_BYTES;
}

static void set_up_sgprs(const Launch *launch, Wave *wave, unsigned index, const uint32_t *group) {
    const Descriptor *descriptor = &launch->kernel->descriptor;
    const Processor *processor = launch->run.processor;
    // In the order of their bits: the scratch descriptor, the packet, the queue, the arguments, the
    // number of the dispatch, flat scratch, and the size of scratch.
    const struct {
        unsigned count;
        uint64_t value;
    } user_sgprs[] = {{4, SCRATCH_ADDRESS | 1ull << 63},
                      {2, launch->packet_address},
                      {2, launch->packet_address},
                      {2, launch->kernarg_address},
                      {2, 0},
                      {2, SCRATCH_ADDRESS},
                      {1, launch->run.scratch_bytes}};
    unsigned next = 0;
    for (unsigned i = 0; i < sizeof user_sgprs / sizeof *user_sgprs; i++) {
        for (unsigned word = 0; descriptor->properties >> i & 1 && word < user_sgprs[i].count;
             word++)
            wave->s[next++] = word < 2 ? user_sgprs[i].value >> 32 * word : ~0u;
    }
    // Preloaded arguments stay garbage: such a kernel starts with code that loads them.
    next = bit_field(descriptor->rsrc2, 1, 5);
    if (processor->generation >= 12) {
        wave->s[TTMP + 9] = group[0];
        wave->s[TTMP + 7] = group[1] | group[2] << 16;
        wave->s[TTMP + 8] = index << 25;
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        if (bit_field(descriptor->rsrc2, 7 + axis, 1))
            wave->s[next++] = group[axis];
    }
    if (bit_field(descriptor->rsrc2, 10, 1))
        wave->s[next++] = (uint32_t)!index << 31 | index << 6 | launch->wave_count;
    uint32_t scratch_offset = (index + 1) * launch->run.scratch_bytes * wave->size;
    wave->scratch_address = SCRATCH_ADDRESS + scratch_offset;
    if (launch->run.scratch_enabled && !processor->architected_scratch)
        wave->s[next] = scratch_offset;
}

static void set_up_lanes(const Launch *launch, Wave *wave, unsigned index) {
    const uint32_t *size = launch->group_size;
    unsigned axes = bit_field(launch->kernel->descriptor.rsrc2, 11, 2) + 1;
    uint64_t exec = 0;
    for (unsigned lane = 0; lane < wave->size; lane++) {
        uint32_t item = index * wave->size + lane;
        uint32_t ids[] = {item % size[0], item / size[0] % size[1], item / size[0] / size[1], 0};
        if (ids[2] >= size[2])
            break;
        exec |= 1ull << lane;
        if (launch->run.processor->packed_ids)
            wave->v[0][lane] =
                ids[0] | (axes > 1 ? ids[1] << 10 : 0) | (axes > 2 ? ids[2] << 20 : 0);
        for (unsigned axis = 0; !launch->run.processor->packed_ids && axis < axes; axis++)
            wave->v[axis][lane] = ids[axis];
    }
    write_scalar(wave, &(Operand){.kind = SGPR, .reg = EXEC, .count = 2}, exec);
}

static void start_wave(Launch *launch, unsigned index, const uint32_t *group, uint64_t garbage) {
    Run *run = &launch->run;
    Wave *wave = &launch->waves[index];
    uint32_t rsrc1 = launch->kernel->descriptor.rsrc1;
    wave->run = run, wave->state = RUNNING, wave->indexed = 0;
    wave->size = wave_size_of(launch->kernel);
    wave->pc = IMAGE_ADDRESS + launch->kernel->entry;
    wave->mode = bit_field(rsrc1, 12, 8) | bit_field(rsrc1, 21, 1) << 8 |
                 bit_field(rsrc1, 23, 1) << 9 | bit_field(rsrc1, 26, 1) << 23;
    memset(&wave->in_flight, 0, sizeof wave->in_flight);
    if (!wave->scratch)
        wave->scratch = allocate((size_t)run->scratch_bytes * wave->size, 1);
    wave->scc = garbage & 1;
    fill_with_garbage(wave->s, sizeof wave->s, mix(garbage, 0));
    fill_with_garbage(wave->v, run->vgpr_count * sizeof *wave->v, mix(garbage, 1));
    unsigned agprs = run->agpr_count < FIRST_AGPR ? run->agpr_count : FIRST_AGPR;
    fill_with_garbage(wave->v[FIRST_AGPR], agprs * sizeof *wave->v, mix(garbage, 2));
    fill_with_garbage(wave->scratch, (size_t)run->scratch_bytes * wave->size, mix(garbage, 3));
    set_up_sgprs(launch, wave, index, group);
    set_up_lanes(launch, wave, index);
}

// Each wave runs as far ahead of the next as it can, which is the worst case for a missing barrier.
static void run_group(Launch *launch) {
    for (bool alive = true, barrier_open = false; alive;) {
        bool sleeping = false;
        alive = false;
        for (unsigned i = 0; i < launch->wave_count; i++) {
            Wave *wave = &launch->waves[i];
            if (wave->state != ENDED && (wave->state != AT_BARRIER || barrier_open))
                run_wave(wave);
            sleeping |= wave->state == SLEEPING;
            alive |= wave->state != ENDED;
        }
        barrier_open = !sleeping;
    }
}

void dispatch(Launch *launch) {
    Run *run = &launch->run;
    const uint32_t *size = launch->group_size, *groups = launch->groups;
    uint64_t items = (uint64_t)size[0] * size[1] * size[2];
    if (!items || items > MAX_GROUP_SIZE)
        stop_run(&run->stop, UNSUPPORTED, "a group must have 1 to %d work-items", MAX_GROUP_SIZE);
    read_allocation(run, launch->kernel);
    launch->wave_count = (items - 1) / wave_size_of(launch->kernel) + 1;
    launch->waves = allocate(launch->wave_count, sizeof(Wave));
    run->lds = allocate(run->lds_bytes, 1);
    for (uint64_t n = 0; n < (uint64_t)groups[0] * groups[1] * groups[2]; n++) {
        const uint32_t group[] = {n % groups[0], n / groups[0] % groups[1],
                                  n / groups[0] / groups[1]};
        uint64_t garbage = mix(mix(1, launch->settings->garbage), n);
        fill_with_garbage(run->lds, run->lds_bytes - launch->dynamic_lds, garbage);
        fill_dynamic_lds(launch);
        for (unsigned i = 0; i < launch->wave_count; i++)
            start_wave(launch, i, group, mix(garbage, ~(uint64_t)i));
        run_group(launch);
    }
}
