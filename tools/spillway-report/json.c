// The report as JSON, for scripts and for the page. docs/report.md lists the fields.
#include "json_format.h"
#include "output.h"

static void set_text(json_object *object, const char *key, const char *text) {
    json_object_object_add(object, key, text && *text ? json_object_new_string(text) : NULL);
}

static void set_number(json_object *object, const char *key, long long number) {
    json_object_object_add(object, key, number == UNKNOWN ? NULL : json_object_new_int64(number));
}

static json_object *set_child(json_object *object, const char *key, json_object *child) {
    json_object_object_add(object, key, child);
    return child;
}

static json_object *append_object(json_object *array) {
    json_object *object = json_object_new_object();
    json_object_array_add(array, object);
    return object;
}

static void set_place(json_object *object, Place place) {
    set_text(object, "file", place.file);
    set_number(object, "line", place.line ? (long long)place.line : UNKNOWN);
    set_number(object, "column", place.column ? (long long)place.column : UNKNOWN);
}

static void set_figures(json_object *object, const Figures *figures) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        set_number(object, figure_names[figure].json_key, figures->of[figure]);
}

static void set_identity(json_object *object, const Subject *subject) {
    set_text(object, "name", subject->name);
    set_text(object, "symbol", subject->symbol);
    set_text(object, "processor", subject->processor);
    set_child(object, "is_kernel",
              subject->has_summary ? json_object_new_boolean(subject->is_kernel) : NULL);
}

static json_object *set_build(json_object *object, const Subject *subject) {
    set_text(object, "record", subject->record.name);
    set_place(object, subject->place);
    set_figures(object, &subject->figures);
    set_child(object, "dynamic_stack",
              subject->stack ? json_object_new_boolean(subject->stack == STACK_DYNAMIC) : NULL);
    return object;
}

static json_object *numbers_to_json(IdList numbers) {
    json_object *array = json_object_new_array();
    foreach_item (number, numbers)
        json_object_array_add(array, json_object_new_int64(*number));
    return array;
}

// Each `size` numbers become one object with the given keys.
static json_object *groups_to_json(IdList numbers, uint32_t size, const char *const *keys) {
    json_object *array = json_object_new_array();
    for (uint32_t first = 0; first + size <= numbers.count; first += size) {
        json_object *group = append_object(array);
        for (uint32_t i = 0; i < size; i++)
            set_number(group, keys[i], numbers.items[first + i]);
    }
    return array;
}

static json_object *profile_to_json(const Profile *profile) {
    if (!profile)
        return NULL;
    json_object *object = json_object_new_object();
    set_number(object, "instructions", profile->instructions);
    set_number(object, "limit", profile->limit);
    set_child(object, "vgprs", numbers_to_json(profile->vgprs));
    set_child(object, "sgprs", numbers_to_json(profile->sgprs));
    set_child(object, "lines", numbers_to_json(profile->lines));
    set_child(object, "loops", groups_to_json(profile->loops, COUNT_OF(loop_keys), loop_keys));
    set_child(object, "steps", groups_to_json(profile->steps, COUNT_OF(step_keys), step_keys));
    return object;
}

static json_object *explanations_to_json(const Subject *subject) {
    json_object *array = json_object_new_array();
    foreach_item (explanation, subject->explanations) {
        json_object *object = append_object(array);
        set_text(object, "pass", explanation->pass);
        set_text(object, "name", explanation->name);
        set_text(object, "kind", kind_names[explanation->kind]);
        set_place(object, explanation->place);
        set_text(object, "message", explanation->message);
        set_number(object, "count", explanation->repeats);
    }
    return array;
}

static json_object *new_document(void) {
    json_object *document = json_object_new_object();
    set_number(document, "format", JSON_FORMAT);
    return document;
}

json_object *report_to_json(const Report *report) {
    json_object *document = new_document();
    json_object *kernels = set_child(document, "kernels", json_object_new_array());
    foreach_item (subject, *report) {
        json_object *object = append_object(kernels);
        set_identity(object, subject);
        set_build(object, subject);
        set_figures(set_child(object, "stock", json_object_new_object()), &subject->stock);
        set_child(object, "explanations", explanations_to_json(subject));
        set_child(object, "before", profile_to_json(subject->before));
        set_child(object, "after", profile_to_json(subject->after));
    }
    return document;
}

static json_object *totals_to_json(const long long *totals) {
    static const Figure summed[] = {WAVES, VGPR_SPILLS, SGPR_SPILLS, SCRATCH_BYTES};
    json_object *object = json_object_new_object();
    for (size_t i = 0; i < COUNT_OF(summed); i++)
        set_number(object, figure_names[summed[i]].json_key, totals[summed[i]]);
    return object;
}

static json_object *build_to_json(const Subject *subject) {
    return subject ? set_build(json_object_new_object(), subject) : NULL;
}

json_object *comparison_to_json(const Comparison *comparison) {
    json_object *document = new_document();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        json_object *pairs = set_child(document, verdict_names[verdict], json_object_new_array());
        foreach_item (pair, comparison->pairs[verdict]) {
            json_object *object = append_object(pairs);
            set_identity(object, pair->new ? pair->new : pair->old);
            set_child(object, "old", build_to_json(pair->old));
            set_child(object, "new", build_to_json(pair->new));
        }
    }
    json_object *totals = set_child(document, "totals", json_object_new_object());
    set_child(totals, "old", totals_to_json(comparison->old_totals));
    set_child(totals, "new", totals_to_json(comparison->new_totals));
    return document;
}
