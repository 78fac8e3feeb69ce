// The libFuzzer target: any bytes go through the parser, and whatever parses goes on from there.
#include "ir/text.h"
#include "ir/validate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void fail(const char *what, const char *detail, const char *text) {
    (void)fprintf(stderr, "%s: %s\n%s", what, detail, text);
    abort();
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

// NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    ParsedText parsed = parse_text(&arena, "input", (const char *)data, size);
    foreach_item (function, parsed.functions)
        require_round_trip(&arena, *function);
    arena_free(&arena);
    return 0;
}
