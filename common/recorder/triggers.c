// The lines whose code makes the compiler instantiate each template.
#include "recorder/state.h"

#include "util/array.h"
#include "util/path.h"

#include <sys/param.h>

enum {
    MAX_KEPT_TRIGGERS = 2 * BS_MAX_KEPT_TEMPLATES,
    MAX_LOCATED_TRIGGERS = 2 * MAX_KEPT_TRIGGERS
};

[[gnu::hot]] int32_t bs_find_trigger(struct bs_recorder *recorder, int32_t set, uint64_t location) {
    struct bs_template *template = &recorder->sets[set];
    // One line mostly instantiates a template many times in a row.
    if (template->last_trigger &&
        recorder->triggers[template->last_trigger - 1].location == location)
        return template->last_trigger - 1;
    const struct bs_open_trigger *trigger = bs_get_or_append(
        recorder->triggers, &recorder->trigger_slots, bs_combine_keys(location, (uint64_t)set),
        .location = location, .set = set, .ordinal = (int32_t)arrlen(recorder->triggers));
    template->last_trigger = (int32_t)(trigger - recorder->triggers) + 1;
    return template->last_trigger - 1;
}

// The locator is an adapter's C++.
static struct bs_source_line call_locator(bs_locator *locator, uint64_t location) {
    BS_SUSPEND_BOUNDARY();
    return locator(location);
}

// The one with more work comes first.
static int compare_triggers(const void *first, const void *second) {
    const struct bs_open_trigger *left = first;
    const struct bs_open_trigger *right = second;
    const int order = bs_order(right->counters[BS_WORK_STEPS], left->counters[BS_WORK_STEPS]);
    return order ? order : bs_order(left->ordinal, right->ordinal);
}

void bs_finish_triggers(struct bs_recorder *recorder, const bs_string_id *set_names,
                        bs_locator *locator) {
    BS_AUTO_ARRAY struct bs_open_trigger *triggers = nullptr;
    bs_each (trigger, recorder->triggers)
        if (set_names[trigger->set] && trigger->counters[BS_WORK_STEPS] >= BS_MIN_KEPT_STEPS / 5)
            arrput(triggers, *trigger);
    bs_sort(triggers, compare_triggers);
    // Each template's costliest line comes first, so that a few templates do not take all rows.
    struct bs_hash_map rows = {};
    struct bs_hash_map has_row = {};
    const bs_string_id directory = bs_get_current_directory();
    for (int round = 0; round < 2; round++) {
        for (ptrdiff_t i = 0; i < arrlen(triggers) && (!round || i < MAX_LOCATED_TRIGGERS); i++) {
            struct bs_open_trigger *trigger = &triggers[i];
            if (trigger->set == BS_NO_SLOT ||
                (!round && !bs_map_add(&has_row, (uint64_t)trigger->set)))
                continue;
            const bs_string_id name = set_names[trigger->set];
            trigger->set = BS_NO_SLOT; // so that the second round skips it
            const struct bs_source_line line = call_locator(locator, trigger->location);
            if (!line.path || !*line.path || *line.path == '<')
                continue;
            const bs_string_id file =
                bs_join_source_path(directory, line.path, &recorder->resolved_directories);
            const uint64_t key = bs_combine_keys(
                bs_pointer_key(name), bs_combine_keys(bs_pointer_key(file), (uint64_t)line.line));
            if (arrlen(recorder->rows.triggers) >= MAX_KEPT_TRIGGERS && bs_map_find(&rows, key) < 0)
                continue;
            struct bs_trigger *row =
                bs_get_or_append(recorder->rows.triggers, &rows, key, file, name, line.line);
            int32_t counters[BS_FRONTEND_COUNTER_COUNT];
            bs_store_frontend_counters(counters, trigger->counters);
            for (int counter = 0; counter < BS_FRONTEND_COUNTER_COUNT; counter++)
                row->counters[counter] =
                    (int32_t)MIN((int64_t)row->counters[counter] + counters[counter], INT32_MAX);
        }
    }
    bs_map_free(&rows);
    bs_map_free(&has_row);
    arrfree(recorder->triggers);
    bs_map_free(&recorder->trigger_slots);
}
