#include "spillway/spillway.h"

const char *spillway_version(void) {
    return SPILLWAY_VERSION;
}
