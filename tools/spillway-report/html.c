// The report as one page. Users' text is in it only as JSON, which the scripts lay out.
#include "names.h"
#include "output.h"
#include "text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char style[] = {
#include "page.css.inc"
    0};

static const char script[] = {
#include "plot.js.inc"
    '\n',
#include "detail.js.inc"
    '\n',
#include "table.js.inc"
    0};

enum { MAX_SOURCE_BYTES = 8 << 20, NAME_WIDTH = 60 };

typedef struct {
    Arena *arena;
    Folders folders;
    json_object *texts;   // an array, in which kernels find their sources by index
    json_object *indices; // by real path
    const char *page;
    bool holds_page; // the page would be written over one of them
} Sources;

// Returns the real path of a readable source file, or NULL.
static const char *try_source(Arena *arena, const char *folder, const char *file) {
    char *real = realpath(folder ? arena_format(arena, "%s/%s", folder, file) : file, NULL);
    struct stat status;
    bool usable = real && !stat(real, &status) && S_ISREG(status.st_mode) && status.st_size &&
                  status.st_size <= MAX_SOURCE_BYTES && !access(real, R_OK);
    const char *path = usable ? arena_format(arena, "%s", real) : NULL;
    free(real);
    return path;
}

// A record does not say where the compiler ran, but it is usually the record's folder or one above.
static const char *try_above_record(Arena *arena, const char *record, const char *file) {
    const char *found = NULL;
    char *folder = realpath(record, NULL);
    for (char *slash; folder && !found && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        found = try_source(arena, folder, file);
    }
    free(folder);
    return found;
}

static const char *find_source(const Sources *sources, const char *record, const char *file) {
    const char *found = NULL;
    // The tree may have moved since the build, so drop the leading folders one by one.
    for (const char *tail = file; *tail && !found; tail = strchrnul(tail + 1, '/')) {
        foreach_item (folder, sources->folders)
            found = found ? found : try_source(sources->arena, *folder, tail);
    }
    if (!found && *file != '/')
        found = try_above_record(sources->arena, record, file);
    return found ? found : try_source(sources->arena, NULL, file);
}

// Returns the index of the file's text, or NULL.
static json_object *embed_source(Sources *sources, const char *path) {
    json_object *index = json_object_object_get(sources->indices, path);
    FileContents contents;
    if (index || !read_input(path, &contents))
        return index;
    sources->holds_page |= overwrites_input(sources->page, path);
    index = json_object_new_uint64(json_object_array_length(sources->texts));
    json_object_object_add(sources->indices, path, index);
    const char *text = printable(sources->arena, contents.data, contents.size, "\t\r\n");
    json_object_array_add(sources->texts, json_object_new_string(text));
    free(contents.data);
    return index;
}

static json_object *source_index(Sources *sources, const Subject *subject, const char *file) {
    const char *path = find_source(sources, subject->record.path, file);
    return path ? json_object_get(embed_source(sources, path)) : NULL;
}

static void link_source(Sources *sources, const Subject *subject, Place place, json_object *links) {
    if (place.file && *place.file && !json_object_object_get_ex(links, place.file, NULL))
        json_object_object_add(links, place.file, source_index(sources, subject, place.file));
}

static bool is_linked(json_object *links, const char *tail) {
    json_object_object_foreach(links, path, index) {
        size_t length = strlen(path), start = length - MIN(length, strlen(tail));
        if (index && !strcmp(path + start, tail) && (!start || path[start - 1] == '/'))
            return true;
    }
    return false;
}

// A message may name further places, as in "the values for tiles.h:12". It leaves out the folder,
// which is most likely the kernel's.
static void link_mentions(Sources *sources, const Subject *subject, const char *message,
                          json_object *links) {
    for (const char *word = message; *word; word += strspn(word, " (:")) {
        const char *start = word;
        word += strcspn(word, " (:");
        if (*word != ':' || !isdigit((unsigned char)word[1]))
            continue;
        const char *file = arena_string(sources->arena, start, word - start);
        if (is_linked(links, file))
            continue;
        const char *own = subject->place.file ? subject->place.file : "",
                   *slash = strrchr(own, '/');
        const char *beside =
            arena_format(sources->arena, "%.*s%s", slash ? (int)(slash + 1 - own) : 0, own, file);
        json_object *index = source_index(sources, subject, beside);
        index = index ? index : source_index(sources, subject, file);
        if (index)
            json_object_object_add(links, file, index);
    }
}

static bool add_sources(Arena *arena, const Report *report, Folders folders, const char *page,
                        json_object *data) {
    Sources sources = {arena, folders, json_object_new_array(), json_object_new_object(),
                       page,  false};
    json_object *kernels = json_object_object_get(data, "kernels");
    foreach_item (subject, *report) {
        json_object *links = json_object_new_object();
        link_source(&sources, subject, subject->place, links);
        foreach_item (explanation, subject->explanations)
            link_source(&sources, subject, explanation->place, links);
        foreach_item (explanation, subject->explanations)
            link_mentions(&sources, subject, explanation->message, links);
        json_object_object_add(json_object_array_get_idx(kernels, subject - report->items),
                               "sources", links);
    }
    json_object_object_add(data, "sources", sources.texts);
    json_object_put(sources.indices);
    return !sources.holds_page ||
           refuse_record(arena, page, "the page would overwrite this source file");
}

static void add_short_names(Arena *arena, const Report *report, json_object *data) {
    Names names = {0};
    unsigned *widths = NEW(arena, unsigned, report->count);
    foreach_item (subject, *report) {
        widths[names.count] = NAME_WIDTH;
        PUSH(arena, names, subject->name);
    }
    names = shorten_names(arena, names, widths);
    json_object *kernels = json_object_object_get(data, "kernels");
    for (uint32_t i = 0; i < names.count; i++)
        json_object_object_add(json_object_array_get_idx(kernels, i), "short_name",
                               json_object_new_string(names.items[i]));
}

// Without a '<', nothing in the data can end its element.
static const char *as_script_data(Arena *arena, json_object *data) {
    static const char escape[] = "\\u003c";
    const char *json = json_object_to_json_string_ext(data, JSON_C_TO_STRING_PLAIN);
    size_t size = 1;
    for (const char *c = json; *c; c++)
        size += *c == '<' ? strlen(escape) : 1;
    char *escaped = NEW(arena, char, size), *out = escaped;
    for (const char *c = json; *c; c++)
        out = *c == '<' ? stpcpy(out, escape) : mempcpy(out, c, 1);
    return escaped;
}

bool write_page(Arena *arena, const Report *report, Folders source_folders, const char *path) {
    json_object *data = report_to_json(report);
    add_short_names(arena, report, data);
    bool safe = add_sources(arena, report, source_folders, path, data);
    const char *page = arena_format(
        arena,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta name=\"generator\" content=\"spillway-report " SPILLWAY_VERSION "\">\n"
        "<title>Spillway report</title>\n<style>\n%s</style>\n</head>\n<body>\n"
        "<noscript>This report needs JavaScript. It loads nothing from the network.</noscript>\n"
        "<script id=\"data\" type=\"application/json\">%s</script>\n"
        "<script>\n%s</script>\n</body>\n</html>\n",
        style, as_script_data(arena, data), script);
    json_object_put(data);
    return safe && write_output(path, page, strlen(page));
}
