// What hardware gets wrong only sometimes. A load takes effect here at once, and until a wait
// covers it, any instruction that names its register is a fault.
#include "emulator/wave.h"

typedef struct {
    unsigned first, end;
} Halves;

static Halves halves_of(const Operand *operand) {
    unsigned first = 2 * (operand->reg + (operand->kind == VGPR ? SGPR_COUNT : 0));
    if (operand->width == 16)
        return (Halves){first + operand->shift / 16, first + operand->shift / 16 + 1};
    return (Halves){first, first + 2 * operand->count};
}

static void register_fault(Wave *wave, const Operand *operand, unsigned reg, const char *what) {
    const char *file = operand->kind == SGPR ? "s" : reg < FIRST_AGPR ? "v" : "a";
    FAULT_IN(wave, "%s%u %s", file, reg % FIRST_AGPR, what);
}

void check_operand(Wave *wave, const Operand *operand, unsigned queues) {
    if (operand->kind != SGPR && operand->kind != VGPR)
        return;
    const Run *run = wave->run;
    unsigned last = operand->reg + operand->count - 1;
    if (operand->kind == SGPR       ? last >= run->sgpr_count && operand->reg < VCC
        : operand->reg < FIRST_AGPR ? last >= run->vgpr_count
                                    : last - FIRST_AGPR >= run->agpr_count)
        register_fault(wave, operand, last, "is not allocated");

    const InFlight *flight = &wave->in_flight;
    Halves halves = halves_of(operand);
    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++) {
        if (flight->issued[queue] == flight->returned[queue] || queues >> queue & 1)
            continue;
        for (unsigned half = halves.first; half < halves.end; half++) {
            if (flight->awaited[half][queue] > flight->returned[queue])
                register_fault(wave, operand, operand->reg + (half - halves.first) / 2,
                               "is touched while its load is in flight");
        }
    }
}

Operand relative_operand(Wave *wave, const Operand *operand, uint32_t offset) {
    Operand moved = *operand;
    if ((uint64_t)operand->reg + operand->count + offset >
        (operand->kind == SGPR ? VCC : FIRST_AGPR))
        FAULT_IN(wave, "the register index %u is out of range", offset);
    moved.reg += offset;
    check_operand(wave, &moved, 0);
    return moved;
}

void enter_queues(Wave *wave, const Instruction *in) {
    InFlight *flight = &wave->in_flight;
    Halves halves = in->result && in->result->kind != ABSENT ? halves_of(in->result) : (Halves){0};
    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++) {
        if (!(in->queues >> queue & 1))
            continue;
        uint32_t number = ++flight->issued[queue];
        // On gfx9, a flat access counts down early in the queue that it does not need.
        if (queue == SCALAR_QUEUE || (in->space == FLAT && wave->run->processor->generation == 9))
            flight->unordered[queue] = number;
        for (unsigned half = halves.first; half < halves.end; half++)
            flight->awaited[half][queue] = number;
    }
}

void wait_for_queue(Wave *wave, Queue queue, unsigned left) {
    InFlight *flight = &wave->in_flight;
    if (left && flight->unordered[queue] > flight->returned[queue])
        return;
    if (flight->issued[queue] - flight->returned[queue] > left)
        flight->returned[queue] = flight->issued[queue] - left;
}
