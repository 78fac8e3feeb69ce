// What the writer and the reader of the report's JSON agree on.
#ifndef SPILLWAY_REPORT_JSON_FORMAT_H
#define SPILLWAY_REPORT_JSON_FORMAT_H

#include "remarks/remarks.h"

enum { JSON_FORMAT = 1 };

static const char *const kind_names[] = {
    [REMARK_PASSED] = "passed", [REMARK_MISSED] = "missed", [REMARK_ANALYSIS] = "analysis"};
static const char *const loop_keys[] = {"first", "last", "depth"};
static const char *const step_keys[] = {"waves", "vgprs"};

#endif
