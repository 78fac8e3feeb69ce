// The report as text.
#include "names.h"
#include "output.h"
#include "text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

typedef enum { PLAIN = 0, BOLD = 1, FAINT = 2, RED = 31, GREEN = 32, YELLOW = 33, CYAN = 36 } Style;

static bool wants_colour(void) {
    const char *refused = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refused && *refused) && !(terminal && !strcmp(terminal, "dumb")) &&
           isatty(STDOUT_FILENO);
}

static int line_width(bool wide) {
    enum { NARROWEST = 60, FOR_LOGS = 160, ENDLESS = INT_MAX / 2 };
    const char *columns = getenv("COLUMNS");
    long width = wide ? ENDLESS : columns ? strtol(columns, NULL, 10) : 0;
    struct winsize terminal;
    if (width <= 0 && !ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal))
        width = terminal.ws_col;
    return width <= 0 ? FOR_LOGS : MAX(NARROWEST, MIN(width, ENDLESS));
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

typedef struct {
    const Subject *subject;
    const char *name, *tags; // as they are shown
    const char *cells[FIGURE_COUNT];
    Style styles[FIGURE_COUNT];
} Row;

typedef LIST(Row) Rows;

static const char *tags_of(Arena *arena, const Subject *subject, int room) {
    const char *kind = subject->has_summary && !subject->is_kernel ? " [function]" : "";
    if (!subject->origin)
        return kind;
    int origin_room = room - (int)(strlen(kind) + strlen(" []"));
    return arena_format(arena, "%s [%s]", kind,
                        cut_start(arena, subject->origin, MAX(origin_room, 1)));
}

// Fits each row's name and tags into `room` columns.
static void fit_names(Arena *arena, Rows rows, int room) {
    Names names = {0};
    unsigned *widths = NEW(arena, unsigned, rows.count);
    foreach_item (row, rows) {
        int beside_name = room - (int)text_width(row->subject->name);
        row->tags = tags_of(arena, row->subject, MAX(beside_name, room / 2));
        widths[names.count] = room - text_width(row->tags);
        PUSH(arena, names, row->subject->name);
    }
    names = shorten_names(arena, names, widths);
    for (uint32_t i = 0; i < rows.count; i++)
        rows.items[i].name = names.items[i];
}

static void print_name(Style style, const Row *row) {
    print(style, "%s", row->name);
    if (*row->tags)
        print(FAINT, "%s", row->tags);
}

static Style figure_style(const Subject *subject, Figure figure, int before) {
    int now = subject->figures.of[figure];
    bool is_spills = figure == VGPR_SPILLS || figure == SGPR_SPILLS;
    if (before != now && (is_spills || figure == SCRATCH_BYTES || figure == WAVES))
        return (now > before) == (figure == WAVES) ? GREEN : RED;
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
    if (subject->stack == STACK_DYNAMIC)
        row.cells[SCRATCH_BYTES] = arena_format(arena, "%s+", row.cells[SCRATCH_BYTES]);
    return row;
}

typedef struct {
    int widths[FIGURE_COUNT], processor_width;
    bool breaks_headings; // to save room, a heading of two words takes two lines
    bool stacked;         // to save more, each name has a line of its own
} Layout;

static const char *heading(const Layout *layout, Figure figure) {
    const char *whole = figure_names[figure].heading, *space = strchr(whole, ' ');
    return layout->breaks_headings && space ? space + 1 : whole;
}

// Returns the columns ahead of the name.
static int measure_columns(Layout *layout, Rows rows) {
    int total = 0;
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        int width = (int)strlen(heading(layout, figure));
        foreach_item (row, rows)
            width = MAX(width, (int)strlen(row->cells[figure]));
        layout->widths[figure] = width;
        total += width + 2;
    }
    layout->processor_width = strlen("Processor");
    foreach_item (row, rows)
        layout->processor_width =
            MAX(layout->processor_width, (int)strlen(row->subject->processor));
    return total + layout->processor_width + 2;
}

// The name comes last, and takes the room that the figures leave.
static Layout lay_out(Arena *arena, Rows rows, int line) {
    enum { ENOUGH = 100, TOO_LITTLE = 36 };
    int longest = strlen("Kernel");
    foreach_item (row, rows)
        longest = MAX(longest, (int)(text_width(row->subject->name) +
                                     text_width(tags_of(arena, row->subject, line))));
    Layout layout = {0};
    layout.breaks_headings = line - measure_columns(&layout, rows) < MIN(longest, ENOUGH);
    int room = line - measure_columns(&layout, rows);
    layout.stacked = room < MIN(longest, TOO_LITTLE);
    fit_names(arena, rows, layout.stacked ? line : room);
    return layout;
}

static void print_headings(const Layout *layout) {
    int column = 0, printed = 0;
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const char *whole = figure_names[figure].heading;
        int first_word = (int)(heading(layout, figure) - whole) - 1;
        column += layout->widths[figure];
        if (first_word > 0) {
            print(BOLD, "%*.*s", column - printed, first_word, whole);
            printed = column;
        }
        column += 2;
    }
    if (printed)
        putchar('\n');
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        print(BOLD, "%*s  ", layout->widths[figure], heading(layout, figure));
    if (layout->stacked)
        print(BOLD, "Processor");
    else
        print(BOLD, "%-*s  Kernel", layout->processor_width, "Processor");
    putchar('\n');
}

static void print_rows(const Layout *layout, const Row *rows, uint32_t count) {
    print_headings(layout);
    for (const Row *row = rows; row < rows + count; row++) {
        if (layout->stacked) {
            print_name(PLAIN, row);
            putchar('\n');
        }
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            print(row->styles[figure], "%*s  ", layout->widths[figure], row->cells[figure]);
        printf("%-*s", layout->stacked ? 0 : layout->processor_width + 2, row->subject->processor);
        if (!layout->stacked)
            print_name(PLAIN, row);
        putchar('\n');
    }
}

void print_table(Arena *arena, const Report *report, bool wide) {
    Rows rows = {0};
    bool any_improved = false;
    foreach_item (subject, *report) {
        PUSH(arena, rows, make_row(arena, subject, &subject->stock));
        any_improved |= subject->stock.of[WAVES] != UNKNOWN;
    }
    Layout layout = lay_out(arena, rows, line_width(wide));
    print_rows(&layout, rows.items, rows.count);
    if (any_improved)
        print(FAINT, "A>B: A with stock LLVM, B with Spillway.\n");
}

static const char *topic(const Explanation *explanation) {
    const char *dash = strchr(explanation->pass, '-');
    return dash ? dash + 1 : explanation->name;
}

static void print_explanation(const Explanation *explanation, const Row *row) {
    static const Style styles[] = {
        [REMARK_PASSED] = GREEN, [REMARK_MISSED] = YELLOW, [REMARK_ANALYSIS] = CYAN};
    printf("  ");
    if (explanation->place.file && explanation->place.line)
        print(BOLD, "%s:%u: ", explanation->place.file, explanation->place.line);
    print(styles[explanation->kind], "[%s]", topic(explanation));
    const char *message = explanation->message, *name = strstr(message, row->subject->name);
    if (name)
        printf(" %.*s%s%s", (int)(name - message), message, row->name,
               name + strlen(row->subject->name));
    else
        printf(" %s", message);
    if (explanation->repeats > 1)
        print(FAINT, " (%u times)", explanation->repeats);
    putchar('\n');
}

static void print_subject(const Row *row, bool unfolded) {
    enum { SHOWN = 3 };
    const Subject *subject = row->subject;
    putchar('\n');
    print_name(BOLD, row);
    printf("%s%s\n", *subject->processor ? " on " : "", subject->processor);
    const Explanation *items = subject->explanations.items;
    for (uint32_t first = 0, end = 0; first < subject->explanations.count; first = end) {
        while (end < subject->explanations.count && !strcmp(items[end].pass, items[first].pass) &&
               !strcmp(items[end].name, items[first].name))
            end++;
        bool folds = !unfolded && end - first > SHOWN + 1 && strchr(items[first].pass, '-');
        for (uint32_t i = first; i < (folds ? first + SHOWN : end); i++)
            print_explanation(&items[i], row);
        if (folds)
            print(FAINT, "  ... and %u more like these (--all shows them)\n", end - first - SHOWN);
    }
}

void print_explanations(Arena *arena, const Report *report, bool unfolded, bool wide) {
    Rows rows = {0};
    foreach_item (subject, *report)
        PUSH(arena, rows, (Row){.subject = subject});
    fit_names(arena, rows, line_width(wide) - (int)strlen(" on gfx10-3-generic"));
    foreach_item (row, rows) {
        if (row->subject->explanations.count)
            print_subject(row, unfolded);
    }
}

static void print_totals(const Comparison *comparison) {
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (verdict != TOLERATED || comparison->pairs[verdict].count)
            printf("%s%u %s", verdict ? ", " : "", comparison->pairs[verdict].count,
                   verdict_names[verdict]);
    }
    const long long *old = comparison->old_totals, *new = comparison->new_totals;
    printf("\nTotals of the kernels in both: waves %lld>%lld, VGPR spills %lld>%lld, "
           "SGPR spills %lld>%lld, scratch %lld>%lld\n",
           old[WAVES], new[WAVES], old[VGPR_SPILLS], new[VGPR_SPILLS], old[SGPR_SPILLS],
           new[SGPR_SPILLS], old[SCRATCH_BYTES], new[SCRATCH_BYTES]);
}

// The unchanged kernels are laid out too, so that no short name could mean one of them.
void print_comparison(Arena *arena, const Comparison *comparison, bool wide) {
    static const Style styles[SAME] = {RED, YELLOW, GREEN, BOLD, BOLD};
    Rows rows = {0};
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        foreach_item (pair, comparison->pairs[verdict]) {
            const Subject *shown = pair->new ? pair->new : pair->old;
            PUSH(arena, rows, make_row(arena, shown, &(pair->old ? pair->old : shown)->figures));
        }
    }
    Layout layout = lay_out(arena, rows, line_width(wide));
    uint32_t first = 0;
    for (Verdict verdict = 0; verdict < SAME; first += comparison->pairs[verdict++].count) {
        if (!comparison->pairs[verdict].count)
            continue;
        print(styles[verdict], "%s:\n", verdict_names[verdict]);
        print_rows(&layout, rows.items + first, comparison->pairs[verdict].count);
        putchar('\n');
    }
    print_totals(comparison);
}
