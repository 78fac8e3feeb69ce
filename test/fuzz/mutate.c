// Changed bytes seldom get past the parser, so half of the mutations keep a text's form.
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

typedef struct {
    size_t start, length; // with its newline
} Line;

static Line line_around(const uint8_t *data, size_t size, size_t at) {
    const uint8_t *before = memrchr(data, '\n', at), *after = memchr(data + at, '\n', size - at);
    size_t start = before ? (size_t)(before + 1 - data) : 0;
    return (Line){start, (after ? (size_t)(after + 1 - data) : size) - start};
}

static size_t delete_line(uint8_t *data, size_t size, Line line) {
    size_t end = line.start + line.length;
    memmove(data + line.start, data + end, size - end);
    return size - line.length;
}

static size_t copy_line(uint8_t *data, size_t size, Line line, size_t to) {
    memmove(data + to + line.length, data + to, size - to);
    memmove(data + to, data + line.start + (line.start >= to ? line.length : 0), line.length);
    return size + line.length;
}

// Mostly this names another register, word or block.
static void change_next_digit(uint8_t *data, size_t size, size_t at, unsigned digit) {
    while (at < size && !isdigit(data[at]))
        at++;
    if (at < size)
        data[at] = (uint8_t)('0' + digit);
}

// NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    if (!size || rand_r(&seed) % 2)
        return LLVMFuzzerMutate(data, size, max_size);
    size_t at = (size_t)rand_r(&seed) % size;
    Line line = line_around(data, size, (size_t)rand_r(&seed) % size);
    int choice = rand_r(&seed) % 5;
    if (choice == 0 && line.length < size)
        return delete_line(data, size, line);
    if (choice <= 2 && size + line.length <= max_size)
        return copy_line(data, size, line, line_around(data, size, at).start);
    change_next_digit(data, size, at, (unsigned)rand_r(&seed) % 10);
    return size;
}
