// Among namesakes, the record's place in the build tells most, and then the source file. Two
// checkouts differ in the leading parts of their paths, so namesakes are sorted into a trie by the
// trailing parts, and are paired from its leaves up.
#include "pairs.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 64 }; // bounds the recursion

typedef enum { BY_RECORD, BY_SOURCE } Clue;

typedef struct {
    const Subject *subject;
    bool is_new;
    const char *part; // of a path: what its group is sorted by at the moment
    size_t length;
} Member;

typedef struct {
    Member *items;
    uint32_t count;
} Group;

typedef struct {
    Arena *arena;
    Pairs pairs;
} Pairing;

// Past the start of the path, the part is empty.
static void choose_part(Member *member, Clue clue, int depth) {
    const Subject *subject = member->subject;
    const char *path = clue == BY_RECORD ? subject->record.relative : subject->place.file;
    path = path ? path : "";
    const char *start = path + strlen(path), *end = start;
    for (int i = 0; i <= depth; i++) {
        end = start;
        const char *slash = memrchr(path, '/', end - path - (end > path));
        start = slash ? slash + 1 : path;
    }
    member->part = start;
    member->length = end - start;
}

static int by_part(const void *left, const void *right) {
    const Member *a = left, *b = right;
    int order = COMPARE(a->length, b->length);
    return order ? order : memcmp(a->part, b->part, a->length);
}

static int by_identity(const void *left, const void *right) {
    return compare_identity(((const Member *)left)->subject, ((const Member *)right)->subject);
}

// A report holds its functions worst first.
static int old_and_worst_first(const void *left, const void *right) {
    const Member *a = left, *b = right;
    return a->is_new != b->is_new ? a->is_new - b->is_new : COMPARE(a->subject, b->subject);
}

static Group take_alike(Group *rest, int (*compare)(const void *, const void *)) {
    Group taken = {rest->items, 0};
    for (; rest->count && !compare(taken.items, rest->items); rest->items++, rest->count--)
        taken.count++;
    return taken;
}

static uint32_t count_new(Group group) {
    uint32_t count = 0;
    foreach_item (member, group)
        count += member->is_new;
    return count;
}

// Where nothing tells namesakes apart, the worst old one meets the worst new one.
static Group pair_in_order(Pairing *pairing, Group group) {
    SORT(group, old_and_worst_first);
    uint32_t news = count_new(group), olds = group.count - news, paired = MIN(olds, news);
    for (uint32_t i = 0; i < paired; i++)
        PUSH(pairing->arena, pairing->pairs,
             (Pair){group.items[i].subject, group.items[olds + i].subject});
    return (Group){group.items + paired + (news > olds ? olds : 0), group.count - 2 * paired};
}

static Group pair_by(Pairing *pairing, Group group, Clue clue, int depth);

static Group pair_by_next_clue(Pairing *pairing, Group group, Clue clue) {
    return clue == BY_RECORD ? pair_by(pairing, group, BY_SOURCE, 0)
                             : pair_in_order(pairing, group);
}

// The members share `depth` trailing parts of the clue. Returns those left without a partner.
static Group pair_by(Pairing *pairing, Group group, Clue clue, int depth) {
    uint32_t news = count_new(group);
    if (!news || news == group.count || group.count == 2)
        return pair_in_order(pairing, group);
    foreach_item (member, group)
        choose_part(member, clue, depth);
    SORT(group, by_part);
    Group single = {group.items, 0};
    while (group.count) {
        Group alike = take_alike(&group, by_part);
        Group left = alike.items->length && depth < DEEPEST
                         ? pair_by(pairing, alike, clue, depth + 1)
                         : pair_by_next_clue(pairing, alike, clue);
        memmove(single.items + single.count, left.items, left.count * sizeof *left.items);
        single.count += left.count;
    }
    return pair_by_next_clue(pairing, single, clue);
}

static void add_members(Group *group, const Report *report, bool is_new) {
    foreach_item (subject, *report) {
        if (subject->has_summary)
            group->items[group->count++] = (Member){.subject = subject, .is_new = is_new};
    }
}

Pairs pair_subjects(Arena *arena, const Report *old, const Report *new) {
    Pairing pairing = {.arena = arena};
    Group all = {NEW(arena, Member, old->count + new->count), 0};
    add_members(&all, old, false);
    add_members(&all, new, true);
    SORT(all, by_identity);
    while (all.count) {
        Group single = pair_by(&pairing, take_alike(&all, by_identity), BY_RECORD, 0);
        foreach_item (member, single)
            PUSH(arena, pairing.pairs,
                 member->is_new ? (Pair){.new = member->subject} : (Pair){.old = member->subject});
    }
    return pairing.pairs;
}
