#include "explain/explain.h"

#include "explain/parts.h"

#include <string.h>

static const char *base_name(const char *path) {
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path ? path : "";
}

void say_place(Remarks *remarks, const char *lead, const char *prefix, const SourceLoc *loc) {
    if (!loc)
        return;
    remark_more(remarks,
                arena_format(remarks->arena, "%s{%sSource:s}:{%sLine:d}", lead, prefix, prefix),
                base_name(loc->file), (int)loc->line);
    if (loc->caller)
        remark_more(
            remarks,
            arena_format(remarks->arena, " via {%sViaSource:s}:{%sViaLine:d}", prefix, prefix),
            base_name(loc->caller->file), (int)loc->caller->line);
}

void explain(Remarks *remarks, const Diagnosis *diagnosis) {
    Explainer explainer = {remarks, diagnosis, .problem = find_problem(diagnosis)};
    if (!diagnosis->facts.kernel && explainer.problem.symptom == SYMPTOM_NONE)
        return;
    explainer.peak = &diagnosis->peaks[explainer.problem.file];
    rank_attempts(&explainer);
    explain_verdict(&explainer);
    explain_advice(&explainer);
    explain_way_out(&explainer);
    explain_causes(&explainer);
    explain_time(&explainer);
    explain_budget(&explainer);
    explain_peak(&explainer);
}
