#include "text.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

// The C++ runtime's demangler, whose header is not C.
char *cxa_demangle(const char *symbol, char *buffer, size_t *size,
                   int *status) __asm__("__cxa_demangle");

enum { LAST_CHARACTER = 0x10FFFF };

static bool is_harmless(wchar_t c, const char *kept) {
    bool reorders_text = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    if (iswcntrl(c))
        return c && c < CHAR_MAX && strchr(kept, c);
    return c <= LAST_CHARACTER && !reorders_text;
}

char *printable(Arena *arena, const char *text, size_t length, const char *kept) {
    char *result = NEW(arena, char, strlen("\\xNN") * length + 1), *out = result;
    for (const char *end = text + length; text < end;) {
        wchar_t c;
        size_t size = mbrtowc(&c, text, end - text, &(mbstate_t){0});
        if (size <= MB_LEN_MAX && is_harmless(c, kept)) {
            out = mempcpy(out, text, size);
            text += size;
        } else {
            out += sprintf(out, "\\x%02x", (unsigned char)*text++);
        }
    }
    return result;
}

// `text` follows a backslash. Returns the length of the escape.
static size_t decode_escape(const char *text, wchar_t *c) {
    static const char letters[] = "0abtnvfreN_LP";
    static const wchar_t meanings[] = L"\0\a\b\t\n\v\f\r\x1b\x85\xa0\x2028\x2029";
    const char *letter = strchr(letters, *text);
    size_t digits = *text == 'x' ? 2 : *text == 'u' ? 4 : *text == 'U' ? 8 : 0;
    *c = letter ? meanings[letter - letters] : (unsigned char)*text;
    if (!digits || strnlen(text + 1, digits) < digits)
        return 1;
    char number[9] = {0};
    *c = (wchar_t)strtoul(memcpy(number, text + 1, digits), NULL, 16);
    return 1 + digits;
}

char *unquote_yaml(Arena *arena, char quote, const char *text, size_t length) {
    char *value = NEW(arena, char, 2 * length + MB_LEN_MAX), *out = value;
    for (const char *in = arena_string(arena, text, length); *in;) {
        if (quote == '"' && *in == '\\' && in[1]) {
            wchar_t c;
            in += 1 + decode_escape(in + 1, &c);
            int size = wctomb(out, c);
            out += MAX(size, 0);
        } else {
            in += quote == '\'' && in[0] == '\'' && in[1] == '\'';
            *out++ = *in++;
        }
    }
    return printable(arena, value, out - value, "");
}

// Steps over one character, and returns its width.
static unsigned step(const char **text) {
    wchar_t c = (unsigned char)**text;
    size_t size = c < CHAR_MAX ? 1 : mbrtowc(&c, *text, MB_LEN_MAX, &(mbstate_t){0});
    *text += size <= MB_LEN_MAX ? size : 1;
    return c < CHAR_MAX ? 1 : abs(wcwidth(c));
}

unsigned text_width(const char *text) {
    unsigned width = 0;
    while (*text)
        width += step(&text);
    return width;
}

const char *cut_start(Arena *arena, const char *text, unsigned width) {
    unsigned left = text_width(text);
    if (left <= width)
        return text;
    while (*text && left >= width)
        left -= step(&text);
    return arena_format(arena, ELLIPSIS "%s", text);
}

const char *cut_middle(Arena *arena, const char *text, unsigned width) {
    const char *gap = text;
    unsigned kept = 0;
    for (const char *next = text; *next; gap = next) {
        unsigned more = step(&next);
        if (kept + more > width / 2)
            break;
        kept += more;
    }
    return arena_format(arena, "%.*s%s", (int)(gap - text), text,
                        cut_start(arena, gap, width - kept));
}

char *stable_symbol(Arena *arena, const char *symbol) {
    static const char *const suffixes[] = {".intern.", ".static.", ".llvm.", ".__uniq."};
    char *stable = arena_string(arena, symbol, strlen(symbol));
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *suffix = strstr(stable, suffixes[i]);
        if (suffix)
            *suffix = '\0';
    }
    return stable;
}

const char *demangle(Arena *arena, const char *symbol) {
    // The demangler also takes type names, and would turn a kernel `f` into `float`.
    char *name = strncmp(symbol, "_Z", 2) ? NULL : cxa_demangle(symbol, NULL, NULL, NULL);
    const char *result = name ? printable(arena, name, strlen(name), "") : symbol;
    free(name);
    return result;
}
