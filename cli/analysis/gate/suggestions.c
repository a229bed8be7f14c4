#include "analysis/gate/suggestions.h"

#include "util/array.h"

#include <string.h>
#include <sys/param.h>

// The fewest edits that turn `typed` into some ending of `name`, since people leave out prefixes.
static size_t measure_suffix_distance(const char *typed, const char *name) {
    const size_t length = strlen(name);
    size_t *row = bs_allocate(length + 1, sizeof *row);
    for (const char *letter = typed; *letter; letter++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            const size_t replaced = diagonal + (*letter != name[i - 1]);
            diagonal = row[i];
            row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
        }
    }
    const size_t distance = row[length];
    free(row);
    return distance;
}

bs_string_id bs_find_closest_metric(const struct bs_metric *metrics, const char *typed) {
    bs_string_id closest = nullptr;
    size_t min_distance = (strlen(typed) / 2) + 1;
    bs_each (metric, metrics) {
        const size_t distance =
            bs_starts_with(metric->name, typed) ? 1 : measure_suffix_distance(typed, metric->name);
        if (distance < min_distance) {
            min_distance = distance;
            closest = metric->name;
        }
    }
    return closest;
}
