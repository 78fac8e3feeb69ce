#include "spillway-pass/script.h"

#include "common/tool.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_FIELD = 1 << 20 };

Answer read_answer(Arena *arena, const char *text) {
    static char *const names[ANSWER_FIELDS + 1] = {
        "sgprs", "vgprs", "agprs", "sgpr-spills", "vgpr-spills", "scratch", "long-jumps", "time"};
    Answer answer = {.fails = !strcmp(text, "fail")};
    for (int field = 0; field < ANSWER_FIELDS; field++)
        answer.fields[field] = -1;
    if (answer.fails || !strcmp(text, "same"))
        return answer;
    char *rest = arena_string(arena, text, strlen(text));
    do {
        char *value = NULL, *end = NULL;
        int field = getsubopt(&rest, names, &value);
        double number = field >= 0 && value ? strtod(value, &end) : -1;
        if (!(number >= 0 && number <= LARGEST_FIELD) || end == value || *end)
            tool_fail("--trial: '%s' is no answer; see --help", text);
        answer.fields[field] = number;
    } while (*rest);
    return answer;
}

static const Workload *scale_workload(Arena *arena, const Workload *estimate, double factor) {
    Workload *workload = copy_workload(arena, estimate);
    foreach_item (phase, workload->phases) {
        for (int guess = 0; guess < MEMORY_LEVELS * BRANCH_GUESSES; guess++) {
            Demand *demand = &phase->demands[guess / BRANCH_GUESSES][guess % BRANCH_GUESSES];
            demand->alone *= factor;
            demand->together *= factor;
            for (int unit = 0; unit < UNIT_COUNT; unit++)
                demand->busy[unit] *= factor;
        }
    }
    return workload;
}

bool answer_trial(void *context, const Trial *trial, Figures *figures) {
    Script *script = context;
    uint32_t turn = trial->function ? ++script->versions : 0;
    const Answer *answer = &script->answers.items[MIN(turn, script->answers.count - 1)];
    Target target;
    if (answer->fails || !target_init(&target, &script->input->facts))
        return false;
    int *const counts[ANSWER_TIME] = {&figures->used.regs[FILE_SGPR],
                                      &figures->used.regs[FILE_VGPR],
                                      &figures->used.regs[FILE_AGPR],
                                      &figures->sgpr_spills,
                                      &figures->vgpr_spills,
                                      &figures->scratch,
                                      &figures->long_jumps};
    for (int field = 0; field < ANSWER_TIME; field++) {
        if (answer->fields[field] >= 0)
            *counts[field] = (int)answer->fields[field];
    }
    if (answer->fields[ANSWER_TIME] >= 0)
        figures->workload =
            scale_workload(script->input->arena, figures->workload, answer->fields[ANSWER_TIME]);
    figures->tier = tier_of(&target, figures->used);
    figures->callable = !script->input->facts.kernel;
    return true;
}
