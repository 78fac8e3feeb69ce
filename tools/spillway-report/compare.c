#include "compare.h"

#include <stdlib.h>
#include <string.h>

const char *const verdict_names[VERDICT_COUNT] = {"hurt",  "tolerated", "helped",
                                                  "added", "gone",      "unchanged"};

typedef const Subject *SubjectRef;
typedef LIST(SubjectRef) SubjectRefs;

static Verdict judge(const Subject *old, const Subject *new, int tolerance) {
    const int *before = old->figures.of, *after = new->figures.of;
    long long waves = new->is_kernel ? after[WAVES] - before[WAVES] : 0;
    long long vector = after[VGPR_SPILLS] - before[VGPR_SPILLS];
    long long scalar = after[SGPR_SPILLS] - before[SGPR_SPILLS];
    long long more_spills = MAX(vector, 0) + MAX(scalar, 0);
    if (waves < 0 || more_spills > tolerance)
        return HURT;
    if (waves > 0 || vector + scalar < 0)
        return HELPED;
    return more_spills ? TOLERATED : SAME;
}

// Counts the trailing parts that two paths share. Two checkouts differ in the leading ones.
static unsigned common_parts(const char *a, const char *b) {
    if (!a || !b)
        return 0;
    unsigned parts = 0;
    size_t i = strlen(a), j = strlen(b);
    for (; i && j && a[i - 1] == b[j - 1]; i--, j--)
        parts += a[i - 1] == '/';
    return parts + ((!i || a[i - 1] == '/') && (!j || b[j - 1] == '/'));
}

// Among namesakes, the record's place in the build tells most, and then the source file.
static unsigned likeness(const Subject *a, const Subject *b) {
    enum { RECORD_WEIGHT = 1 << 8, SAME_RECORD = 1 << 16 };
    const char *x = a->record.relative, *y = b->record.relative;
    return (strcmp(x, y) ? common_parts(x, y) * RECORD_WEIGHT : SAME_RECORD) +
           common_parts(a->place.file, b->place.file);
}

typedef struct {
    uint32_t old, new;
    unsigned likeness;
} Candidate;

static int likeliest_first(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    int order = COMPARE(b->likeness, a->likeness);
    order = order ? order : COMPARE(a->old, b->old);
    return order ? order : COMPARE(a->new, b->new);
}

static void add_pair(Arena *arena, Comparison *comparison, Pair pair, int tolerance) {
    Verdict verdict = !pair.old ? ADDED : !pair.new ? GONE : judge(pair.old, pair.new, tolerance);
    PUSH(arena, comparison->pairs[verdict], pair);
    for (Figure figure = 0; pair.old && pair.new && figure < FIGURE_COUNT; figure++) {
        if (figure == WAVES && !pair.new->is_kernel)
            continue;
        comparison->old_totals[figure] += pair.old->figures.of[figure];
        comparison->new_totals[figure] += pair.new->figures.of[figure];
    }
}

// Where nothing tells namesakes apart, the worst old one meets the worst new one.
static void pair_namesakes(Arena *arena, Comparison *comparison, SubjectRefs old, SubjectRefs new,
                           int tolerance) {
    LIST(Candidate) candidates = {0};
    for (uint32_t i = 0; i < old.count; i++) {
        for (uint32_t j = 0; j < new.count; j++)
            PUSH(arena, candidates, (Candidate){i, j, likeness(old.items[i], new.items[j])});
    }
    SORT(candidates, likeliest_first);
    foreach_item (candidate, candidates) {
        Pair pair = {old.items[candidate->old], new.items[candidate->new]};
        if (!pair.old || !pair.new)
            continue;
        add_pair(arena, comparison, pair, tolerance);
        old.items[candidate->old] = new.items[candidate->new] = NULL;
    }
    foreach_item (left, old) {
        if (*left)
            add_pair(arena, comparison, (Pair){.old = *left}, tolerance);
    }
    foreach_item (left, new) {
        if (*left)
            add_pair(arena, comparison, (Pair){.new = *left}, tolerance);
    }
}

static int by_identity(const void *left, const void *right) {
    SubjectRef a = *(const SubjectRef *)left, b = *(const SubjectRef *)right;
    int order = compare_identity(a, b);
    return order ? order : COMPARE(a, b);
}

static SubjectRefs sorted_by_identity(Arena *arena, const Report *report) {
    SubjectRefs sorted = {0};
    foreach_item (subject, *report) {
        if (subject->has_summary)
            PUSH(arena, sorted, subject);
    }
    SORT(sorted, by_identity);
    return sorted;
}

static SubjectRefs take_namesakes(SubjectRefs *rest, const Subject *subject) {
    SubjectRefs taken = {.items = rest->items};
    for (; rest->count && !compare_identity(*rest->items, subject); rest->items++, rest->count--)
        taken.count++;
    return taken;
}

static int worst_pair_first(const void *left, const void *right) {
    const Pair *a = left, *b = right;
    return compare_worst_first(a->new ? a->new : a->old, b->new ? b->new : b->old);
}

Comparison compare_reports(Arena *arena, const Report *old, const Report *new, int tolerance) {
    Comparison comparison = {0};
    SubjectRefs olds = sorted_by_identity(arena, old), news = sorted_by_identity(arena, new);
    while (olds.count || news.count) {
        bool old_is_next =
            !news.count || (olds.count && compare_identity(*olds.items, *news.items) < 0);
        const Subject *next = old_is_next ? *olds.items : *news.items;
        pair_namesakes(arena, &comparison, take_namesakes(&olds, next), take_namesakes(&news, next),
                       tolerance);
    }
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        SORT(comparison.pairs[verdict], worst_pair_first);
    return comparison;
}
