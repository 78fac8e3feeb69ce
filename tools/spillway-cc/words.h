// Command lines, and the files that they name.
#ifndef SPILLWAY_CC_WORDS_H
#define SPILLWAY_CC_WORDS_H

#include "ir/arena.h"
#include "spillway/spillway.h"

typedef LIST(const char *) Words;

Words words_from(Arena *arena, const char *const *items, size_t count);
// Splits one command, quoted as in a response file or by `clang -###`. With `one_line` it stops
// behind the first newline outside quotes, and moves `text` there.
Words split_words(Arena *arena, const char **text, bool one_line);
Words expand_response_files(Arena *arena, Words words);

bool has_word(Words words, const char *word);
// Returns what follows the prefix, or NULL if the text has another start.
const char *after_prefix(const char *text, const char *prefix);
// `prefixes` ends with NULL.
bool has_any_prefix(const char *text, const char *const *prefixes);
// The word behind the last `option`, or NULL.
const char *option_value(Words words, const char *option);

// Has no data if it is no regular file that can be read.
SpillwayBytes read_file(Arena *arena, const char *path);
bool is_regular_file(const char *path);

typedef enum { FILE_OTHER, FILE_GPU_OBJECT, FILE_BITCODE, FILE_ARCHIVE } FileKind;
FileKind file_kind(const char *path);

#endif
