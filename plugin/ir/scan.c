#include "ir/scan.h"

#include <inttypes.h>
#include <string.h>

char peek(const Scanner *in, size_t ahead) {
    if (ahead >= (size_t)(in->end - in->at))
        return '\0';
    return in->at[ahead];
}

bool at_line_end(const Scanner *in) {
    return in->at == in->end || *in->at == '\n';
}

static void advance(Scanner *in, size_t bytes) {
    in->at += bytes;
    while (peek(in, 0) == ' ' || peek(in, 0) == '\t' || peek(in, 0) == '\r')
        in->at++;
    if (peek(in, 0) == ';') {
        while (!at_line_end(in))
            in->at++;
    }
}

static bool looking_at(const Scanner *in, const char *text) {
    for (size_t i = 0; text[i]; i++) {
        if (peek(in, i) != text[i])
            return false;
    }
    return true;
}

static size_t word_length(const Scanner *in) {
    size_t length = 0;
    while (continues_word(peek(in, length)))
        length++;
    return length;
}

Scanner scanner_new(Arena *arena, const char *path, const char *text, size_t length) {
    Scanner in = {arena, path, text, text, text + length, NULL};
    if (looking_at(&in, "\xEF\xBB\xBF"))
        in.start = in.at = text + 3;
    advance(&in, 0);
    return in;
}

void scan_fail(Scanner *in, const char *where, const char *format, ...) {
    in->at = in->end;
    if (in->error)
        return;
    size_t line = 1, column = 1;
    for (const char *at = in->start; at < where; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + 1;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(in->arena, format, arguments);
    va_end(arguments);
    in->error = arena_format(in->arena, "%s:%zu:%zu: %s", in->path, line, column, cause);
}

void scan_expected(Scanner *in, const char *what) {
    enum { MOST_SHOWN = 40 };
    unsigned char byte = (unsigned char)peek(in, 0);
    size_t length = word_length(in);
    if (at_line_end(in))
        scan_fail(in, in->at, "expected %s, found the end of the line", what);
    else if (byte < ' ' || byte > '~')
        scan_fail(in, in->at, "expected %s, found the byte 0x%02X", what, byte);
    else
        scan_fail(in, in->at, "expected %s, found '%.*s'", what,
                  length ? (int)MIN(length, MOST_SHOWN) : 1, in->at);
}

void end_line(Scanner *in) {
    if (!at_line_end(in))
        scan_expected(in, "the end of the line");
    else if (in->at < in->end)
        advance(in, 1);
}

bool accept_sign(Scanner *in, const char *sign) {
    if (!looking_at(in, sign))
        return false;
    advance(in, strlen(sign));
    return true;
}

void expect_sign(Scanner *in, const char *sign) {
    if (!accept_sign(in, sign))
        scan_expected(in, arena_format(in->arena, "'%s'", sign));
}

bool accept_word(Scanner *in, const char *word) {
    return looking_at(in, word) && !continues_word(peek(in, strlen(word))) && accept_sign(in, word);
}

bool accept_key(Scanner *in, const char *word) {
    if (!accept_word(in, word))
        return false;
    expect_sign(in, "=");
    return true;
}

const Keyword *accept_keyword(Scanner *in, const Keyword *table) {
    for (; table->word; table++) {
        if (accept_word(in, table->word))
            return table;
    }
    return NULL;
}

// 16 if it is no digit.
static unsigned digit_value(char c) {
    if (is_digit(c))
        return (unsigned)(c - '0');
    int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

bool at_hex_number(const Scanner *in) {
    return looking_at(in, "0x");
}

uint64_t scan_number(Scanner *in, const char *what, uint64_t most) {
    unsigned base = at_hex_number(in) ? 16 : 10;
    size_t length = base == 16 ? 2 : 0;
    if (digit_value(peek(in, length)) >= base) {
        scan_expected(in, what);
        return 0;
    }
    uint64_t value = 0;
    for (; digit_value(peek(in, length)) < base; length++) {
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit_value(peek(in, length)), &value) || value > most) {
            scan_fail(in, in->at, "%s is at most %" PRIu64, what, most);
            return 0;
        }
    }
    if (starts_word(peek(in, length))) {
        scan_expected(in, what);
        return 0;
    }
    advance(in, length);
    return value;
}

double scan_real(Scanner *in) {
    char text[REAL_BYTES] = {0};
    size_t length = 0;
    for (; length < REAL_BYTES - 1; length++) {
        char c = peek(in, length);
        bool arrow = c == '-' && peek(in, length + 1) == '>';
        if (arrow || (!continues_word(c) && c != '+'))
            break;
        text[length] = c;
    }
    double value = 0;
    if (length < REAL_BYTES - 1 && read_real(text, &value))
        advance(in, length);
    else
        scan_expected(in, "a real number");
    return value;
}

static const char *scan_quoted(Scanner *in) {
    size_t close = 1;
    for (; peek(in, close) != '"'; close++) {
        if (peek(in, close) == '\n' || peek(in, close) == '\0') {
            scan_fail(in, in->at, "this quote is never closed");
            return "";
        }
    }
    char *name = NEW(in->arena, char, close), *next = name;
    for (size_t i = 1; i < close; i++) {
        if (in->at[i] != '\\') {
            *next++ = in->at[i];
            continue;
        }
        unsigned high = digit_value(peek(in, i + 1)), low = digit_value(peek(in, i + 2));
        if (high == 16 || low == 16 || high + low == 0) {
            scan_fail(in, in->at + i, "a backslash needs two hexadecimal digits other than 00");
            return "";
        }
        *next++ = (char)(high << 4 | low);
        i += 2;
    }
    advance(in, close + 1);
    return name;
}

const char *scan_name(Scanner *in, const char *what) {
    if (peek(in, 0) == '"')
        return scan_quoted(in);
    if (!starts_word(peek(in, 0))) {
        scan_expected(in, what);
        return "";
    }
    size_t length = word_length(in);
    const char *name = arena_string(in->arena, in->at, length);
    advance(in, length);
    return name;
}
