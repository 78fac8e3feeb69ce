#include "emulator/wave.h"

#include <inttypes.h>

static void check_operands(Wave *wave, const Instruction *in) {
    for (; in; in = in->partner) {
        for (unsigned i = 0; i < in->operand_count; i++) {
            const Operand *operand = &in->operands[i];
            // A load may follow another into the same register, if they return in order.
            bool follows = operand == in->result && operand != in->data;
            check_operand(wave, operand, follows ? in->queues & ~(1u << SCALAR_QUEUE) : 0);
        }
    }
}

static void trace(const Wave *wave, const Instruction *in, uint64_t address) {
    uint64_t exec = exec_of(wave);
    fprintf(wave->run->trace, "%6" PRIx64 "  %-64s exec %" PRIx64 " scc %d", address, in->text,
            exec, wave->scc);
    for (unsigned i = 0; i < in->operand_count; i++) {
        if (in->operands[i].kind == SGPR || in->operands[i].kind == VGPR)
            fprintf(wave->run->trace, "  %" PRIx64,
                    read_operand(wave, &in->operands[i], exec ? __builtin_ctzll(exec) : 0));
    }
    fputc('\n', wave->run->trace);
}

void run_wave(Wave *wave) {
    Run *run = wave->run;
    for (wave->state = RUNNING; wave->state == RUNNING;) {
        Instruction *in = instruction_at(run->decoder, wave->pc, &run->stop);
        run->current = in, run->current_address = wave->pc - IMAGE_ADDRESS;
        if (++run->counts.instructions > run->limit)
            stop_run(&run->stop, OVER_LIMIT, "more than %" PRIu64 " instructions", run->limit);
        run->counts.reached += in->last_run != run->number;
        in->last_run = run->number;
        wave->pc += in->size;
        check_operands(wave, in);
        in->opcode->run(wave, in);
        if (in->queues)
            enter_queues(wave, in);
        if (run->trace)
            trace(wave, in, run->current_address);
    }
}
