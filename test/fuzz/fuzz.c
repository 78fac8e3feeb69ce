// The libFuzzer target: any bytes go through the parser, and whatever parses goes on from there.
#include "check/check.h"
#include "explain/describe.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "search/pipeline.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void fail(const char *what, const char *detail, const char *text) {
    (void)fprintf(stderr, "%s: %s\n%s", what, detail, text);
    abort();
}

// High register numbers are valid, but the tables for them would take most of the fuzzer's time.
static bool has_high_register(const uint8_t *data, size_t size) {
    enum { MOST_DIGITS = 4 };
    int digits = -1; // since the last '%'
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '%')
            digits = 0;
        else if (digits >= 0 && isalnum(data[i]))
            digits++;
        else if (digits > 0 || !isspace(data[i]))
            digits = -1;
        if (digits > MOST_DIGITS)
            return true;
    }
    return false;
}

static void require_round_trip(Arena *arena, const Function *function) {
    const char *text = print_function(arena, function);
    ParsedText again = parse_text(arena, "printed", text, strlen(text));
    if (again.functions.count != 1)
        fail("a printed function does not parse", again.error ? again.error : "no function", text);
    const char *second_text = print_function(arena, again.functions.items[0]);
    if (strcmp(text, second_text) != 0)
        fail("the second print differs", second_text, text);
    if (!validate_function(arena, function) != !validate_function(arena, again.functions.items[0]))
        fail("printing changed the validator's verdict", function->name, text);
}

// The input's length picks the options, so that an input stays a text for spillway-pass.
static const char *choose_options(Arena *arena, size_t size) {
    static const unsigned budgets[] = {0, 1, 3, 8};
    return arena_format(arena, "-spillway-host -spillway-goal=%s -spillway-max-regs=%u",
                        size % 2 ? "occupancy" : "speed", budgets[size / 2 % COUNT_OF(budgets)]);
}

static void require_proved_passes(Arena *arena, const Function *function, const char *flags) {
    Options options = default_options();
    const char *error = parse_options(arena, &options, flags);
    if (error)
        fail(flags, error, "");
    Remarks remarks = {.arena = arena};
    Host host = {.options = &options, .remarks = &remarks, .explains = true, .with_profile = true};
    PipelineResult result = run_pipeline(&host, function);
    error = result.function ? check_function(arena, function, result.function) : result.error;
    if (error)
        fail(flags, error, print_function(arena, function));
}

// NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (has_high_register(data, size))
        return -1;
    Arena arena = {0};
    ParsedText parsed = parse_text(&arena, "input", (const char *)data, size);
    const Function *previous = NULL;
    foreach_item (item, parsed.functions) {
        Function *function = *item;
        require_round_trip(&arena, function);
        if (validate_function(&arena, function))
            continue;
        // The checker may say what it likes of two unrelated functions, but it must survive them.
        if (previous && same_physical_regs(previous, function))
            check_function(&arena, previous, function);
        function_reset_origins(function);
        describe_analyses(&arena, function_copy(&arena, function));
        require_proved_passes(&arena, function, choose_options(&arena, size));
        previous = function;
    }
    arena_free(&arena);
    return 0;
}
