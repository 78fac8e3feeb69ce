#include "target/patterns.h"

#include "ir/arena.h"

#include <fnmatch.h>
#include <string.h>

bool matches(const char *name, const char *patterns) {
    char pattern[48];
    for (size_t length; *patterns; patterns += length + (patterns[length] == '|')) {
        length = strcspn(patterns, "|");
        ASSERT(length < sizeof pattern);
        if (*patterns != '*' && strncmp(name, patterns, strcspn(patterns, "*?[|")) != 0)
            continue;
        *(char *)mempcpy(pattern, patterns, length) = '\0';
        if (!fnmatch(pattern, name, 0))
            return true;
    }
    return false;
}
