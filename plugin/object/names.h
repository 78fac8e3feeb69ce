// Finds things by their name in logarithmic time.
#ifndef SPILLWAY_OBJECT_NAMES_H
#define SPILLWAY_OBJECT_NAMES_H

#include "ir/arena.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    uint32_t index;
} NameEntry;
typedef LIST(NameEntry) NameIndex;

static inline int compare_names(const void *left, const void *right) {
    return strcmp(((const NameEntry *)left)->name, ((const NameEntry *)right)->name);
}

static inline void sort_names(NameIndex index) {
    if (index.count)
        qsort(index.items, index.count, sizeof(NameEntry), compare_names);
}

// In a sorted index. Returns NULL if the name is not there.
static inline const NameEntry *find_name(NameIndex index, const char *name) {
    NameEntry key = {.name = name};
    return index.count ? bsearch(&key, index.items, index.count, sizeof key, compare_names) : NULL;
}

#endif
