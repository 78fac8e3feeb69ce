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

typedef const Entry *EntryRef;
typedef LIST(EntryRef) EntryRefs;

typedef struct {
    EntryRef entry;
    unsigned rank;
} Ranked;

// The function as a whole comes first, then each pass. A remark on the whole whose name is not
// known here stays behind the one that it followed, whose rank is `latest`.
static unsigned reading_rank(const Entry *entry, unsigned *latest) {
    static const char *const names[] = {"Verdict", "Advice",     "WayOut",   "Budget",
                                        "Peak",    "LiveValues", "Improved", "Kept",
                                        "Offer",   "Skipped",    "Summary"};
    static const char *const passes[] = {
        "spillway",          "spillway-rewrite", "spillway-sink",   "spillway-spill",
        "spillway-schedule", "spillway-clause",  "spillway-assign", "spillway-long-branch"};
    unsigned pass = 0;
    while (pass < COUNT_OF(passes) && strcmp(entry->remark.pass, passes[pass]) != 0)
        pass++;
    for (unsigned name = 0; name < COUNT_OF(names); name++)
        *latest = is_remark(entry, names[name]) ? name : *latest;
    return pass ? COUNT_OF(names) + pass : *latest;
}

// A pass's remarks are grouped by name, so that a long run can be folded.
static int compare_for_reading(const void *left, const void *right) {
    const Ranked *x = left, *y = right;
    const Remark *a = &x->entry->remark, *b = &y->entry->remark;
    int order = COMPARE(x->rank, y->rank);
    if (!order && strchr(a->pass, '-')) {
        order = strcmp(a->pass, b->pass);
        order = order ? order : COMPARE(a->kind, b->kind);
        order = order ? order : strcmp(a->name, b->name);
    }
    return order ? order : COMPARE(x->entry, y->entry);
}

Subject new_subject(Arena *arena, Record record, const char *symbol) {
    Subject subject = {.symbol = symbol, .processor = "", .record = record};
    subject.stable_symbol = stable_symbol(arena, symbol);
    subject.name = demangle(arena, subject.stable_symbol);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        subject.figures.of[figure] = subject.stock.of[figure] = UNKNOWN;
    return subject;
}

static Subject read_subject(Reader *reader, Record record, EntryRefs entries) {
    Subject subject = new_subject(reader->arena, record, entries.items[0]->function);
    LIST(Ranked) ranked = {0};
    unsigned latest = 0;
    foreach_item (entry, entries)
        PUSH(reader->arena, ranked, (Ranked){*entry, reading_rank(*entry, &latest)});
    SORT(ranked, compare_for_reading);
    foreach_item (item, ranked) {
        if (is_remark(item->entry, "Summary"))
            read_summary(reader, item->entry, &subject);
        else if (is_remark(item->entry, "Improved"))
            read_stock_figures(reader, item->entry, &subject);
        else if (is_remark(item->entry, "Profile"))
            read_profile(reader, item->entry, &subject);
        add_explanation(reader->arena, item->entry, &subject);
    }
    return subject;
}

static int compare_by_function(const void *left, const void *right) {
    EntryRef a = *(const EntryRef *)left, b = *(const EntryRef *)right;
    int order = strcmp(a->function, b->function);
    return order ? order : COMPARE(a, b);
}

// A summary ends a function's remarks, so records joined end to end keep their namesakes apart.
// What follows the last summary still belongs to it.
static void read_namesakes(Reader *reader, Record record, EntryRefs entries, Report *report) {
    uint32_t summaries = 0, first = 0;
    foreach_item (entry, entries)
        summaries += is_remark(*entry, "Summary");
    for (uint32_t next = 1; next <= entries.count; next++) {
        bool is_last = is_remark(entries.items[next - 1], "Summary") && --summaries;
        if (!is_last && next < entries.count)
            continue;
        EntryRefs own = {.items = entries.items + first, .count = next - first};
        PUSH(reader->arena, *report, read_subject(reader, record, own));
        first = next;
    }
}

static void read_subjects(Reader *reader, Record record, const Entries *entries, Report *report) {
    EntryRefs all = {0};
    foreach_item (entry, *entries)
        PUSH(reader->arena, all, entry);
    SORT(all, compare_by_function);
    for (uint32_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && !strcmp(all.items[end]->function, all.items[first]->function))
            end++;
        read_namesakes(reader, record,
                       (EntryRefs){.items = all.items + first, .count = end - first}, report);
    }
}

bool read_record(Arena *arena, Record record, FileContents *contents, Report *report) {
    Entries entries = {0};
    if (!parse_record(arena, record.path, contents, &entries))
        return false;
    Reader reader = {.arena = arena};
    foreach_item (entry, entries) {
        int format = is_remark(entry, "Summary") ? read_number(&reader, entry, "Format") : 0;
        if (format > REMARK_FORMAT)
            return refuse_newer_format(arena, record.path, "record", format, REMARK_FORMAT);
    }
    read_subjects(&reader, record, &entries, report);
    return !reader.error || refuse_record(arena, record.path, "damaged record: %s", reader.error);
}
