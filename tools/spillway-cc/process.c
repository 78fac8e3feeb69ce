#include "process.h"

#include "common/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, OPEN_FOLDERS = 8 };

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
static volatile sig_atomic_t child, received;
static pid_t helper;
static char folder[PATH_MAX];

static void pass_on(int signal_number) {
    received = signal_number;
    if (child)
        kill(child, signal_number);
}

// One that the caller ignores, as nohup does, stays ignored.
static void handle_signals(void (*handler)(int)) {
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        if (signal(ending_signals[i], handler) == SIG_IGN)
            signal(ending_signals[i], SIG_IGN);
    }
}

void defer_signals(void) {
    handle_signals(pass_on);
}

static void redirect(const char *log) {
    int input = open("/dev/null", O_RDONLY | O_CLOEXEC),
        output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (input < 0 || output < 0 || dup2(input, STDIN_FILENO) < 0 ||
        dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0)
        _exit(EXIT_CANNOT_RUN);
}

void exec_command(Arena *arena, const Command *command) {
    Words words = words_from(arena, command->words.items, command->words.count);
    PUSH(arena, words, NULL);
    const char *program = command->program ? command->program : words.items[0];
    if (command->log)
        redirect(command->log);
    execvp(program, (char *const *)words.items);
    int cause = errno;
    tool_error("cannot run '%s': %s", program, strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

// Returns true in the child, and in the parent false, once the child has ended with `status`.
static bool fork_and_wait(int *status) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t started = received ? -1 : fork();
    if (!started) {
        handle_signals(SIG_DFL);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
    }
    child = MAX(started, 0);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (!started)
        return true;
    *status = W_EXITCODE(EXIT_CANNOT_RUN, 0);
    while (started > 0 && waitpid(started, status, 0) < 0 && errno == EINTR) {
    }
    child = 0;
    if (received)
        finish(*status);
    return false;
}

int run_command(Arena *arena, const Command *command) {
    int status;
    if (fork_and_wait(&status))
        exec_command(arena, command);
    return status;
}

int run_isolated(bool (*work)(void *context), void *context) {
    int status;
    if (fork_and_wait(&status)) {
        redirect("/dev/null");
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        _exit(work(context) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    return status;
}

// In a process group of its own, so that its children end with it.
void start_beside(bool (*work)(void *context), void *context) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t started = fork();
    if (started >= 0)
        setpgid(started, started);
    if (started) {
        helper = MAX(started, 0);
        return;
    }
    handle_signals(SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    redirect("/dev/null");
    _exit(work(context) ? EXIT_SUCCESS : EXIT_FAILURE);
}

const char *temporary_path(Arena *arena, const char *format, ...) {
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/spillway-XXXXXX",
                 parent && *parent ? parent : P_tmpdir);
        if (!mkdtemp(folder)) {
            *folder = '\0';
            return NULL;
        }
    }
    va_list arguments;
    va_start(arguments, format);
    const char *name = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return arena_format(arena, "%s/%s", folder, name);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void finish(int status) {
    if (helper && !kill(-helper, SIGKILL)) {
        while (waitpid(-helper, NULL, 0) > 0 || errno == EINTR) {
        }
    }
    if (*folder)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    int signal_number = received ? received : WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal_number) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0}); // keeps the child's own
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}
