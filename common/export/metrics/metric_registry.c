#include "export/metrics/metric_registry.h"

#include "model/kinds.h"
#include "util/memory.h"

#include <stdlib.h>

const char *const bs_measure_names[] = {
    [BS_COUNT] = "count",     [BS_BYTES] = "bytes",
    [BS_SECONDS] = "seconds", [BS_MILLISECONDS] = "milliseconds",
    [BS_RATIO] = "ratio",     [BS_WORK] = "work"};

static const struct bs_metric_definition definitions[] = {
#define BS_METRIC(name, title, measure, rank, traits, status, value, description) \
    {name, title, description, measure, rank, traits},
#define BS_METRIC_FAMILY(pattern, title, measure, rank, traits, first, end, member, status, value, \
                         description)                                                              \
    {pattern, title, description, measure, rank, traits},
#define BS_OTHER_METRICS(pattern, title, measure, traits, description) \
    {pattern, title, description, measure, BS_MINOR_METRIC, traits},
#include "export/metrics/metrics.def"
};

static bool matches_pattern(const char *name, const char *pattern) {
    for (; *pattern != '*'; name++, pattern++)
        if (*name != *pattern || !*name)
            return *name == *pattern;
    return bs_ends_with(name, pattern + 1);
}

// The last pattern matches every name.
const struct bs_metric_definition *bs_get_metric_definition(const char *name) {
    const struct bs_metric_definition *definition = definitions;
    while (!matches_pattern(name, definition->pattern))
        definition++;
    return definition;
}

bs_string_id bs_get_metric_title(const char *name) {
    const struct bs_metric_definition *definition = bs_get_metric_definition(name);
    const char *title = definition->title ? definition->title : name;
    const char *placeholder = definition->title ? strchr(title, '*') : nullptr;
    if (!placeholder)
        return bs_intern(title);
    char *member = bs_check_allocation(strndup(name + strcspn(definition->pattern, "*"),
                                               strlen(name) + 1 - strlen(definition->pattern)));
    for (char *at = member; !(definition->traits & BS_NAMED_BY_IMAGE) && (at = strchr(at, '_'));)
        *at = ' ';
    const int stage =
        bs_starts_with(name, "time.stage.") ? bs_find_enum_value(bs_stage_names, member) : -1;
    const bs_string_id text =
        bs_format("%.*s%s%s", (int)(placeholder - title), title,
                  stage < 0 ? member : bs_stage_titles[stage], placeholder + 1);
    free(member);
    return text;
}

bs_string_id bs_get_current_metric_name(bs_string_id name) {
    static const char old[] = "analysis_results.classes.";
    return bs_starts_with(name, old) ? bs_format("analysis_results.types.%s", name + strlen(old))
                                     : name;
}
