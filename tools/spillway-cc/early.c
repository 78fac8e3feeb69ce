#include "early.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_VARIABLE "SPILLWAY_EARLY_JOBS"

typedef struct {
    Arena *arena;
    Words driver;
} Helper;

// What one reader takes from a pipe, the other misses.
static bool names_pipe(Words words) {
    foreach_item (word, words) {
        struct stat status;
        const char *path = strchr(*word, '/');
        for (int whole = 0; whole < 2; whole++, path = *word) {
            if (path && strcmp(path, "/dev/null") != 0 && !stat(path, &status) &&
                !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
                return true;
        }
    }
    return false;
}

static const char *bitcode_path(Arena *arena, const char *folder, Words job) {
    return arena_format(arena, "%s/%s.bc", folder, basename(option_value(job, "-o")));
}

static bool write_bitcode(Arena *arena, Words job, const char *path) {
    Words words = emit_bitcode(arena, job, path);
    return is_regular_file(job.items[job.count - 1]) && !names_pipe(words) &&
           !run_command(arena, &(Command){.words = words});
}

static bool help(void *context) {
    const Helper *helper = context;
    Arena *arena = helper->arena;
    Jobs jobs = list_gpu_jobs(arena, (Command){.words = helper->driver});
    foreach_item (job, jobs) {
        if (has_word(*job, "-emit-obj") && find_job(jobs, option_value(*job, "-o")) == job)
            write_bitcode(arena, *job, bitcode_path(arena, getenv(FOLDER_VARIABLE), *job));
    }
    return true;
}

void forget_early_jobs(void) {
    unsetenv(FOLDER_VARIABLE);
}

// Only the helper keeps the lock, so it goes when that ends.
void start_early_jobs(Arena *arena, Words driver) {
    const char *folder = names_pipe(driver) ? NULL : temporary_path(arena, ".");
    int lock = folder ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0)
        return;
    if (!flock(lock, LOCK_EX)) {
        setenv(FOLDER_VARIABLE, folder, true);
        start_beside(help, &(Helper){arena, driver});
    }
    close(lock);
}

// NULL if there is no helper.
static const char *await_helper(void) {
    const char *folder = getenv(FOLDER_VARIABLE);
    int lock = folder ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0)
        return NULL;
    bool ended = !flock(lock, LOCK_SH);
    close(lock);
    return ended ? folder : NULL;
}

Jobs gpu_jobs_of(Arena *arena, Command driver) {
    const char *folder = await_helper();
    Jobs jobs = folder ? read_gpu_jobs(arena, arena_format(arena, "%s/jobs", folder)) : (Jobs){0};
    return jobs.count ? jobs : list_gpu_jobs(arena, driver);
}

const char *bitcode_of(Arena *arena, Words job, const char *spare) {
    const char *folder = await_helper(), *early = folder ? bitcode_path(arena, folder, job) : "";
    return is_regular_file(early) ? early : write_bitcode(arena, job, spare) ? spare : NULL;
}
