// The report as text.
#include "output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { PLAIN = 0, BOLD = 1, FAINT = 2, RED = 31, GREEN = 32, YELLOW = 33, CYAN = 36 } Style;

static bool wants_colour(void) {
    const char *refused = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refused && *refused) && !(terminal && !strcmp(terminal, "dumb")) &&
           isatty(STDOUT_FILENO);
}

__attribute__((format(printf, 2, 3))) static void print(Style style, const char *format, ...) {
    bool coloured = style != PLAIN && wants_colour();
    if (coloured)
        printf("\033[%dm", style);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    if (coloured)
        printf("\033[0m");
}

static void print_name(Style style, const Subject *subject) {
    print(style, "%s", subject->name);
    if (subject->has_summary && !subject->is_kernel)
        print(FAINT, " [function]");
    if (subject->has_namesake)
        print(FAINT, " [%s]", subject->record.name);
}

typedef struct {
    const Subject *subject;
    const char *cells[FIGURE_COUNT];
    Style styles[FIGURE_COUNT];
} Row;

typedef LIST(Row) Rows;

static Style figure_style(const Subject *subject, Figure figure, int before) {
    int now = subject->figures.of[figure];
    bool is_spills = figure == VGPR_SPILLS || figure == SGPR_SPILLS;
    if (before != now && (is_spills || figure == WAVES))
        return (now < before) == is_spills ? GREEN : RED;
    if (is_spills && now)
        return figure == VGPR_SPILLS ? RED : YELLOW;
    return figure == WAVES && now < subject->figures.of[MAX_WAVES] ? YELLOW : PLAIN;
}

static Row make_row(Arena *arena, const Subject *subject, const Figures *earlier) {
    Row row = {.subject = subject};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        int now = subject->figures.of[figure];
        int before = earlier->of[figure] == UNKNOWN ? now : earlier->of[figure];
        if (now == UNKNOWN || (figure <= MAX_WAVES && !subject->is_kernel)) {
            row.cells[figure] = "-";
            continue;
        }
        row.cells[figure] = before == now ? arena_format(arena, "%d", now)
                                          : arena_format(arena, "%d>%d", before, now);
        row.styles[figure] = figure_style(subject, figure, before);
    }
    return row;
}

// The name comes last, since a template's can be longer than the line.
static void print_rows(Rows rows) {
    int widths[FIGURE_COUNT], processor_width = strlen("Processor");
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        widths[figure] = (int)strlen(figure_names[figure].heading);
        foreach_item (row, rows)
            widths[figure] = MAX(widths[figure], (int)strlen(row->cells[figure]));
        print(BOLD, "%*s  ", widths[figure], figure_names[figure].heading);
    }
    foreach_item (row, rows)
        processor_width = MAX(processor_width, (int)strlen(row->subject->processor));
    print(BOLD, "%-*s  Kernel", processor_width, "Processor");
    putchar('\n');
    foreach_item (row, rows) {
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            print(row->styles[figure], "%*s  ", widths[figure], row->cells[figure]);
        printf("%-*s  ", processor_width, row->subject->processor);
        print_name(PLAIN, row->subject);
        putchar('\n');
    }
}

void print_table(Arena *arena, const Report *report) {
    Rows rows = {0};
    bool any_improved = false;
    foreach_item (subject, *report) {
        PUSH(arena, rows, make_row(arena, subject, &subject->stock));
        any_improved |= subject->stock.of[WAVES] != UNKNOWN;
    }
    print_rows(rows);
    if (any_improved)
        print(FAINT, "A>B: A with stock LLVM, B with Spillway.\n");
}

static const char *topic(const Explanation *explanation) {
    const char *dash = strchr(explanation->pass, '-');
    return dash ? dash + 1 : explanation->name;
}

static void print_explanation(const Explanation *explanation) {
    static const Style styles[] = {
        [REMARK_PASSED] = GREEN, [REMARK_MISSED] = YELLOW, [REMARK_ANALYSIS] = CYAN};
    printf("  ");
    if (explanation->place.file && explanation->place.line)
        print(BOLD, "%s:%u: ", explanation->place.file, explanation->place.line);
    print(styles[explanation->kind], "[%s]", topic(explanation));
    printf(" %s", explanation->message);
    if (explanation->repeats > 1)
        print(FAINT, " (%u times)", explanation->repeats);
    putchar('\n');
}

static void print_subject(const Subject *subject, bool unfolded) {
    enum { SHOWN = 3 };
    putchar('\n');
    print_name(BOLD, subject);
    printf("%s%s\n", *subject->processor ? " on " : "", subject->processor);
    const Explanation *items = subject->explanations.items;
    for (uint32_t first = 0, end = 0; first < subject->explanations.count; first = end) {
        while (end < subject->explanations.count && !strcmp(items[end].pass, items[first].pass) &&
               !strcmp(items[end].name, items[first].name))
            end++;
        bool folds = !unfolded && end - first > SHOWN + 1 && strchr(items[first].pass, '-');
        for (uint32_t i = first; i < (folds ? first + SHOWN : end); i++)
            print_explanation(&items[i]);
        if (folds)
            print(FAINT, "  ... and %u more like these (--all shows them)\n", end - first - SHOWN);
    }
}

void print_explanations(const Report *report, bool unfolded) {
    foreach_item (subject, *report)
        print_subject(subject, unfolded);
}

void print_comparison(Arena *arena, const Comparison *comparison) {
    static const Style styles[SAME] = {RED, YELLOW, GREEN, BOLD, BOLD};
    for (Verdict verdict = 0; verdict < SAME; verdict++) {
        Rows rows = {0};
        foreach_item (pair, comparison->pairs[verdict]) {
            const Subject *shown = pair->new ? pair->new : pair->old;
            PUSH(arena, rows, make_row(arena, shown, &(pair->old ? pair->old : shown)->figures));
        }
        if (!rows.count)
            continue;
        print(styles[verdict], "%s:\n", verdict_names[verdict]);
        print_rows(rows);
        putchar('\n');
    }
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (verdict != TOLERATED || comparison->pairs[verdict].count)
            printf("%s%u %s", verdict ? ", " : "", comparison->pairs[verdict].count,
                   verdict_names[verdict]);
    }
    const long long *old = comparison->old_totals, *new = comparison->new_totals;
    printf("\nTotals of the kernels in both: waves %lld>%lld, VGPR spills %lld>%lld, "
           "SGPR spills %lld>%lld\n",
           old[WAVES], new[WAVES], old[VGPR_SPILLS], new[VGPR_SPILLS], old[SGPR_SPILLS],
           new[SGPR_SPILLS]);
}
