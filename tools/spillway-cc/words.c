#include "words.h"

#include <ctype.h>
#include <elf.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_RESPONSE_FILES = 64 }; // ends the cycle of one that names itself

Words words_from(Arena *arena, const char *const *items, size_t count) {
    return (Words){DUPLICATE(arena, const char *, items, count), count, count};
}

Words split_words(Arena *arena, const char **text, bool one_line) {
    Words words = {0};
    const char *at = *text;
    while (*at && !(one_line && *at == '\n')) {
        if (isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        LIST(char) word = {0};
        for (char quote = 0; *at && (quote || !isspace((unsigned char)*at)); at++) {
            if (*at == '\\' && at[1])
                PUSH(arena, word, *++at);
            else if (quote ? *at == quote : *at == '"' || *at == '\'')
                quote ^= *at;
            else
                PUSH(arena, word, *at);
        }
        PUSH(arena, word, '\0');
        PUSH(arena, words, word.items);
    }
    *text = at + (*at != '\0');
    return words;
}

static void expand_into(Arena *arena, Words words, Words *expanded, int *files_left) {
    foreach_item (word, words) {
        const char *text = **word == '@' && *files_left ? read_file(arena, *word + 1).data : NULL;
        if (!text) {
            PUSH(arena, *expanded, *word);
            continue;
        }
        --*files_left;
        const char *unmarked = after_prefix(text, "\xEF\xBB\xBF");
        expand_into(arena, split_words(arena, unmarked ? &unmarked : &text, false), expanded,
                    files_left);
    }
}

Words expand_response_files(Arena *arena, Words words) {
    Words expanded = {0};
    int files_left = MOST_RESPONSE_FILES;
    expand_into(arena, words, &expanded, &files_left);
    return expanded;
}

bool has_word(Words words, const char *word) {
    foreach_item (other, words) {
        if (!strcmp(*other, word))
            return true;
    }
    return false;
}

const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) != 0 ? NULL : text + strlen(prefix);
}

bool has_any_prefix(const char *text, const char *const *prefixes) {
    while (*prefixes && !after_prefix(text, *prefixes))
        prefixes++;
    return *prefixes;
}

const char *option_value(Words words, const char *option) {
    for (uint32_t i = words.count; i-- > 1;) {
        if (!strcmp(words.items[i - 1], option))
            return words.items[i];
    }
    return NULL;
}

bool is_regular_file(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

// Reading a pipe would take its contents from the compiler.
static FILE *open_regular_file(const char *path) {
    return is_regular_file(path) ? fopen(path, "rbe") : NULL;
}

SpillwayBytes read_file(Arena *arena, const char *path) {
    FILE *file = open_regular_file(path);
    if (!file)
        return (SpillwayBytes){0};
    struct stat status = {0};
    bool known = !fstat(fileno(file), &status);
    char *data = NEW(arena, char, status.st_size + 1);
    bool whole = known && fread(data, 1, status.st_size, file) == (size_t)status.st_size;
    fclose(file);
    return whole ? (SpillwayBytes){data, status.st_size} : (SpillwayBytes){0};
}

FileKind file_kind(const char *path) {
    Elf64_Ehdr header = {0};
    FILE *file = open_regular_file(path);
    if (!file)
        return FILE_OTHER;
    size_t size = fread(&header, 1, sizeof header, file);
    fclose(file);
    const char *start = (const char *)header.e_ident;
    if (after_prefix(start, "BC\xC0\xDE"))
        return FILE_BITCODE;
    if (after_prefix(start, "!<arch>") || after_prefix(start, "!<thin>"))
        return FILE_ARCHIVE;
    return size == sizeof header && after_prefix(start, ELFMAG) && header.e_machine == EM_AMDGPU &&
                   header.e_type == ET_REL
               ? FILE_GPU_OBJECT
               : FILE_OTHER;
}
