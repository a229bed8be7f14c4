#include "analysis/includes/include_advice.h"

#include "analysis/includes/header_names.h"
#include "analysis/includes/include_graph.h"
#include "analysis/includes/include_savings.h"
#include "analysis/includes/precompiling.h"
#include "util/array.h"
#include "util/path.h"

// Units that can share a precompiled header, as far as their records tell.
struct group {
    const struct bs_unit **units;
};

static struct group *group_units(const struct bs_scope *scope) {
    struct group *groups = nullptr;
    struct bs_hash_map indexes = {};
    bs_each (each, scope->units) {
        const struct bs_unit *unit = *each;
        const struct bs_toolchain *toolchain = &unit->toolchain;
        if (!bs_has_include_graph(unit) || unit->role > BS_ROLE_LTO_OBJECT)
            continue;
        const bs_string_id parts[] = {toolchain->version, toolchain->standard, toolchain->flags,
                                      bs_get_cmake_target(unit->object.path)};
        uint64_t key = 0;
        bs_each_fixed (part, parts)
            key = bs_combine_keys(key, bs_pointer_key(*part));
        struct group *group = bs_get_or_append(groups, &indexes, key);
        arrput(group->units, unit);
    }
    bs_map_free(&indexes);
    return groups;
}

static bs_string_id list_headers(const struct bs_precompiled_header *headers) {
    enum { MAX_LISTED = 3 };
    bs_string_id list = nullptr;
    for (ptrdiff_t i = 0; i < arrlen(headers) && i < MAX_LISTED; i++) {
        const char *name = bs_get_system_header_name(headers[i].path);
        list = bs_join_texts(
            list, ", ", bs_format("<%s>", name ? name : bs_path_get_file_name(headers[i].path)));
    }
    return arrlen(headers) > MAX_LISTED
               ? bs_format("%s and %td more", list, arrlen(headers) - MAX_LISTED)
               : list;
}

// Only system headers are planned for: whether the project's own can be precompiled takes a trial.
static struct bs_advice plan_precompiling(const struct bs_scope *scope) {
    BS_AUTO_ARRAY struct group *groups = group_units(scope);
    struct bs_advice advice = {BS_ADVISE_PRECOMPILING};
    double best_saving_us = 0;
    bs_each (group, groups) {
        struct bs_precompiling_plan plan =
            arrlen(group->units) > 1 ? bs_plan_precompiling(group->units, nullptr, nullptr)
                                     : (struct bs_precompiling_plan){};
        advice.saving += plan.saving_us;
        advice.total_us += plan.parsing_us;
        advice.count += plan.headers ? arrlen(group->units) : 0;
        if (plan.saving_us > best_saving_us) {
            best_saving_us = plan.saving_us;
            advice.subject = list_headers(plan.headers);
        }
        arrfree(plan.headers);
        arrfree(group->units);
    }
    return advice;
}

// A source's own directives are nearly always needed, and one in a header often only by some units.
static struct bs_advice find_costliest_directive(const struct bs_scope *scope) {
    const struct bs_include_saving *savings = bs_measure_includes(scope);
    bs_each (saving, savings)
        if (!saving->is_in_system_header && saving->line && saving->unit_count > 1 &&
            saving->us > 0)
            return (struct bs_advice){
                BS_ADVISE_TRIMMING,
                bs_format("%s at %s", bs_path_get_file_name(saving->target),
                          bs_format_directive_location(saving->file, saving->line)),
                saving->us, saving->unit_count};
    return (struct bs_advice){};
}

void bs_add_include_advice(const struct bs_scope *scope, double min_saving_us,
                           struct bs_advice **list) {
    const struct bs_advice candidates[] = {plan_precompiling(scope),
                                           find_costliest_directive(scope)};
    bs_each_fixed (advice, candidates)
        if (advice->subject && advice->saving >= min_saving_us)
            arrput(*list, *advice);
}
