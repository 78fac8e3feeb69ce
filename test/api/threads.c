// Compiles files on several threads at once, each with other options than its neighbours, and
// checks every result against that of a compilation on its own.
// usage: test-api-threads ROUNDS FILE...
#include "common/tool.h"
#include "spillway/spillway.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, VARIANTS = 3 };

static const char *const variants[VARIANTS] = {"-spillway-goal=speed", "-spillway-passes=none",
                                               "-spillway-goal=occupancy"};

typedef struct {
    pthread_t thread;
    const FileContents *source;
    int first_variant, count;
    SpillwayResult **results;
} Worker;

static SpillwayResult *compile(const FileContents *source, int variant) {
    SpillwayRequest request = {.options = variants[variant % VARIANTS], .record_format = "yaml"};
    SpillwayResult *result = spillway_compile_buffer(source->data, source->size, "input", &request);
    if (result->error)
        tool_fail("%s", result->error);
    return result;
}

static void *work(void *argument) {
    Worker *worker = argument;
    for (int i = 0; i < worker->count; i++)
        worker->results[i] = compile(worker->source, worker->first_variant + i);
    return NULL;
}

static bool same_bytes(SpillwayBytes a, SpillwayBytes b) {
    return a.size == b.size && !memcmp(a.data, b.data, a.size);
}

static int count_differences(const Worker *worker, SpillwayResult *const *alone) {
    int differences = 0;
    for (int i = 0; i < worker->count; i++) {
        const SpillwayResult *expected = alone[(worker->first_variant + i) % VARIANTS];
        differences += !same_bytes(worker->results[i]->code, expected->code) ||
                       !same_bytes(worker->results[i]->record, expected->record);
        spillway_free_result(worker->results[i]);
    }
    return differences;
}

// The threads go first, so that they also race through whatever is set up on first use.
static bool test_file(const char *path, int rounds) {
    FileContents source;
    if (!read_input(path, &source))
        return false;
    Worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.source = &source, .first_variant = i, .count = rounds};
        workers[i].results = (SpillwayResult **)calloc(rounds, sizeof(SpillwayResult *));
        if (!workers[i].results || pthread_create(&workers[i].thread, NULL, work, &workers[i]))
            tool_fail("cannot start a thread");
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);

    SpillwayResult *alone[VARIANTS];
    for (int i = 0; i < VARIANTS; i++)
        alone[i] = compile(&source, i);
    int differences = 0;
    for (int i = 0; i < THREADS; i++) {
        differences += count_differences(&workers[i], alone);
        free((void *)workers[i].results);
    }
    printf("%s: %d of %d results differ; Spillway %s the code\n", path, differences,
           THREADS * rounds, same_bytes(alone[0]->code, alone[1]->code) ? "keeps" : "changes");
    for (int i = 0; i < VARIANTS; i++)
        spillway_free_result(alone[i]);
    free(source.data);
    return !differences;
}

int main(int argc, char **argv) {
    int rounds = argc > 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (rounds < 1)
        tool_fail("usage: test-api-threads ROUNDS FILE...");
    bool passed = true;
    for (int i = 2; i < argc; i++)
        passed &= test_file(argv[i], rounds);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
