#include "call.h"

#include "common/tool.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_OUTPUT_BYTES = 1 << 28 };

// What the child leaves for its parent.
typedef struct {
    Compilation compilation;
    bool compiled, returned;
    uint64_t result;
} Progress;

static void require(bool done, const char *what) {
    if (!done)
        tool_fail("cannot %s: %s", what, strerror(errno));
}

static void prepare_process(int output, double seconds) {
    require(freopen("/dev/null", "r", stdin) && dup2(output, STDOUT_FILENO) >= 0,
            "redirect the call's input and output");
    (void)setvbuf(stdout, NULL, _IOLBF, 0); // so that a crash keeps the lines before it
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){MAX_OUTPUT_BYTES, MAX_OUTPUT_BYTES});
    for (int number = 1; number < NSIG; number++)
        (void)signal(number, SIG_DFL);
    long microseconds = (long)ceil(seconds * 1e6);
    struct itimerval limit = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    require(setitimer(ITIMER_REAL, &limit, NULL) == 0, "limit the call's time");
}

__attribute__((noreturn)) static void run_child(Arena *arena, const Call *call,
                                                const JitSettings *settings, double seconds,
                                                int output, Progress *progress) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const Signature *signature = &call->signature;
    Code code =
        compile_function(arena, call->module, signature->name, settings, &progress->compilation);
    void **values = NEW(arena, void *, signature->count);
    for (unsigned i = 0; i < signature->count; i++)
        values[i] = &call->arguments[i].value;
    prepare_process(output, seconds);
    progress->compiled = true;
    ffi_call(signature->interface, code, &progress->result, values);
    progress->returned = true;
    (void)fflush(NULL);
    _exit(EXIT_SUCCESS);
}

static void collect_output(int output, Outcome *outcome) {
    struct stat status;
    require(fstat(output, &status) == 0, "read the call's output");
    outcome->output_size = (size_t)status.st_size;
    outcome->output =
        status.st_size ? mmap(NULL, outcome->output_size, PROT_READ, MAP_PRIVATE, output, 0) : "";
    require(outcome->output != MAP_FAILED, "read the call's output");
    close(output);
}

static Outcome read_ending(const Call *call, const Progress *progress, int status, double seconds) {
    if (!progress->compiled && WIFSIGNALED(status))
        tool_fail("compiling the module was cut short: %s", strsignal(WTERMSIG(status)));
    if (!progress->compiled)
        exit(EXIT_FAILURE); // the child has said why
    Outcome outcome = {.compilation = progress->compilation};
    if (WIFSIGNALED(status)) {
        bool timed_out = seconds > 0 && WTERMSIG(status) == SIGALRM;
        outcome.ending = timed_out ? CALL_TIMED_OUT : CALL_CRASHED;
        outcome.code = WTERMSIG(status);
        outcome.seconds = seconds;
    } else if (progress->returned) {
        outcome.result = value_from_bits(call->signature.result, progress->result);
    } else {
        outcome.ending = CALL_EXITED;
        outcome.code = WEXITSTATUS(status);
    }
    return outcome;
}

Outcome make_call(Arena *arena, const Call *call, const JitSettings *settings, double seconds) {
    unsigned count = call->signature.count;
    for (unsigned i = 0; i < count; i++) {
        const Buffer *buffer = &call->arguments[i].buffer;
        if (buffer->memory)
            memcpy(buffer->memory, buffer->initial, buffer_bytes(buffer));
    }
    Progress *progress = map_shared(sizeof *progress);
    int output = memfd_create("output", 0);
    require(output >= 0, "make room for the call's output");
    (void)fflush(NULL);
    pid_t child = fork();
    require(child >= 0, "start a process");
    if (child == 0)
        run_child(arena, call, settings, seconds, output, progress);
    int status;
    require(waitpid(child, &status, 0) == child, "wait for the call");

    Outcome outcome = read_ending(call, progress, status, seconds);
    collect_output(output, &outcome);
    outcome.buffers = NEW(arena, const char *, count);
    for (unsigned i = 0; i < count; i++) {
        const Buffer *buffer = &call->arguments[i].buffer;
        if (buffer->memory)
            outcome.buffers[i] = arena_copy(arena, buffer->memory, buffer_bytes(buffer), 1);
    }
    return outcome;
}
