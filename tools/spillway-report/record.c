// Turns the remarks of one record into functions.
#include "report.h"
#include "text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const FigureNames figure_names[FIGURE_COUNT] = {
    {"Waves", "waves", "Waves"},
    {"MaxWaves", "max_waves", "Max waves"},
    {"VGPRs", "vgprs", "VGPRs"},
    {"AGPRs", "agprs", "AGPRs"},
    {"SGPRs", "sgprs", "SGPRs"},
    {"VGPRSpills", "vgpr_spills", "VGPR spills"},
    {"SGPRSpills", "sgpr_spills", "SGPR spills"},
    {"ScratchBytes", "scratch_bytes", "Scratch"},
};

typedef struct {
    Arena *arena;
    const char *error; // the first one
} Reader;

static bool is_remark(const Entry *entry, const char *name) {
    return !strcmp(entry->remark.pass, "spillway") && !strcmp(entry->remark.name, name);
}

static const char *find_argument(const Entry *entry, const char *key) {
    foreach_item (argument, entry->remark.arguments) {
        if (!strcmp(argument->key, key))
            return argument->value;
    }
    return NULL;
}

static void reject(Reader *reader, const Entry *entry, const char *key) {
    if (!reader->error)
        reader->error = arena_format(reader->arena, "the %s of '%s' has no valid %s",
                                     entry->remark.name, entry->function, key);
}

static const char *read_text(Reader *reader, const Entry *entry, const char *key) {
    const char *text = find_argument(entry, key);
    if (!text)
        reject(reader, entry, key);
    return text ? text : "";
}

// `separators` follow the numbers in turn: " " reads "1 2 3", and ": " reads "8:64 7:72".
static IdList read_list(Reader *reader, const Entry *entry, const char *key,
                        const char *separators) {
    IdList list = {0};
    size_t group = strlen(separators);
    const char *text = read_text(reader, entry, key);
    while (isdigit((unsigned char)*text)) {
        char *end;
        unsigned long number = strtoul(text, &end, 10);
        if (number > INT_MAX)
            break;
        text = end + (*end == separators[list.count % group]);
        PUSH(reader->arena, list, (uint32_t)number);
    }
    if (*text || list.count % group)
        reject(reader, entry, key);
    return list;
}

static int read_number(Reader *reader, const Entry *entry, const char *key) {
    IdList list = read_list(reader, entry, key, " ");
    if (list.count == 1)
        return (int)list.items[0];
    reject(reader, entry, key);
    return 0;
}

static void read_summary(Reader *reader, const Entry *entry, Subject *subject) {
    subject->has_summary = true;
    subject->place = entry->place;
    subject->processor = read_text(reader, entry, "Processor");
    subject->is_kernel = read_number(reader, entry, "Kernel");
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        subject->figures.of[figure] = read_number(reader, entry, figure_names[figure].argument);
}

static void read_stock_figures(Reader *reader, const Entry *entry, Subject *subject) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const char *key = arena_format(reader->arena, "Stock%s", figure_names[figure].argument);
        if (find_argument(entry, key))
            subject->stock.of[figure] = read_number(reader, entry, key);
    }
}

static void read_profile(Reader *reader, const Entry *entry, Subject *subject) {
    Profile *profile = NEW(reader->arena, Profile, 1);
    profile->instructions = read_number(reader, entry, "Instructions");
    profile->limit = read_number(reader, entry, "Limit");
    profile->vgprs = read_list(reader, entry, "VGPRs", " ");
    profile->sgprs = read_list(reader, entry, "SGPRs", " ");
    profile->lines = read_list(reader, entry, "Lines", " ");
    profile->loops = read_list(reader, entry, "Loops", "-: ");
    profile->steps = read_list(reader, entry, "Steps", ": ");
    if (profile->sgprs.count != profile->vgprs.count)
        reject(reader, entry, "SGPRs");
    if (profile->lines.count != profile->vgprs.count)
        reject(reader, entry, "Lines");
    bool is_after = !strcmp(read_text(reader, entry, "Stage"), "after");
    if (profile->vgprs.count)
        *(is_after ? &subject->after : &subject->before) = profile;
}

static bool says_the_same(const Explanation *a, const Explanation *b) {
    return a->place.line == b->place.line && !strcmp(a->message, b->message) &&
           !strcmp(a->place.file ? a->place.file : "", b->place.file ? b->place.file : "");
}

static void add_explanation(Arena *arena, const Entry *entry, Subject *subject) {
    const Remark *remark = &entry->remark;
    Explanation added = {
        remark->kind, remark->pass, remark->name, remark_message(arena, remark), entry->place, 1};
    uint32_t count = subject->explanations.count;
    if (count && says_the_same(&subject->explanations.items[count - 1], &added))
        subject->explanations.items[count - 1].repeats++;
    else if (*added.message)
        PUSH(arena, subject->explanations, added);
}

// The function as a whole comes first, then each pass. Names of later releases go last in each.
static unsigned reading_rank(const Entry *entry) {
    static const char *const names[] = {"Budget", "Peak",  "LiveValues", "WayOut", "Improved",
                                        "Kept",   "Offer", "Skipped",    "Summary"};
    static const char *const passes[] = {"spillway", "spillway-sink", "spillway-schedule",
                                         "spillway-clause", "spillway-long-branch"};
    unsigned name = 0, pass = 0;
    while (name < COUNT_OF(names) && !is_remark(entry, names[name]))
        name++;
    while (pass < COUNT_OF(passes) && strcmp(entry->remark.pass, passes[pass]) != 0)
        pass++;
    return name + pass;
}

typedef const Entry *EntryRef;
typedef LIST(EntryRef) EntryRefs;

static int compare_for_reading(const void *left, const void *right) {
    EntryRef a = *(const EntryRef *)left, b = *(const EntryRef *)right;
    int order = COMPARE(reading_rank(a), reading_rank(b));
    order = order ? order : strcmp(a->remark.pass, b->remark.pass);
    order = order ? order : COMPARE(a->remark.kind, b->remark.kind);
    order = order ? order : strcmp(a->remark.name, b->remark.name);
    return order ? order : COMPARE(a, b);
}

static Subject read_subject(Reader *reader, Record record, EntryRefs entries) {
    Subject subject = {.symbol = entries.items[0]->function, .processor = "", .record = record};
    subject.stable_symbol = stable_symbol(reader->arena, subject.symbol);
    subject.name = demangle(reader->arena, subject.stable_symbol);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        subject.figures.of[figure] = subject.stock.of[figure] = UNKNOWN;
    SORT(entries, compare_for_reading);
    foreach_item (entry, entries) {
        if (is_remark(*entry, "Summary"))
            read_summary(reader, *entry, &subject);
        else if (is_remark(*entry, "Improved"))
            read_stock_figures(reader, *entry, &subject);
        else if (is_remark(*entry, "Profile"))
            read_profile(reader, *entry, &subject);
        add_explanation(reader->arena, *entry, &subject);
    }
    return subject;
}

static int compare_by_function(const void *left, const void *right) {
    EntryRef a = *(const EntryRef *)left, b = *(const EntryRef *)right;
    int order = strcmp(a->function, b->function);
    return order ? order : COMPARE(a, b);
}

// A summary is a function's last remark, so records joined end to end keep their namesakes apart.
static void read_subjects(Reader *reader, Record record, const Entries *entries, Report *report) {
    EntryRefs all = {0};
    foreach_item (entry, *entries)
        PUSH(reader->arena, all, entry);
    SORT(all, compare_by_function);
    for (uint32_t first = 0, next = 1; next <= all.count; next++) {
        EntryRef last = all.items[next - 1];
        if (next < all.count && !strcmp(last->function, all.items[next]->function) &&
            !is_remark(last, "Summary"))
            continue;
        EntryRefs own = {.items = all.items + first, .count = next - first};
        PUSH(reader->arena, *report, read_subject(reader, record, own));
        first = next;
    }
}

bool read_record(Arena *arena, Record record, Report *report) {
    Entries entries = {0};
    if (!parse_record(arena, record.path, &entries))
        return false;
    Reader reader = {.arena = arena};
    foreach_item (entry, entries) {
        int format = is_remark(entry, "Summary") ? read_number(&reader, entry, "Format") : 0;
        if (format > REMARK_FORMAT)
            return refuse_record(arena, record.path,
                                 "this record has format %d, and Spillway " SPILLWAY_VERSION
                                 " reads up to format %d; use a newer spillway-report",
                                 format, REMARK_FORMAT);
    }
    read_subjects(&reader, record, &entries, report);
    return !reader.error || refuse_record(arena, record.path, "damaged record: %s", reader.error);
}
