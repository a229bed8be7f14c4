// What each metric is. metrics.def has the definitions.
#pragma once

#include "util/string_id.h"

enum bs_measure : uint8_t { BS_COUNT, BS_BYTES, BS_SECONDS, BS_MILLISECONDS, BS_RATIO, BS_WORK };
extern const char *const bs_measure_names[];

enum bs_metric_trait : uint8_t {
    BS_NOISY = 1,           // it differs between two builds of the same sources
    BS_OF_MACHINE = 2,      // it tells what resources there were, and not what the build did
    BS_IMAGE_SIZE = 4,      // a size of one image, which a static library has too
    BS_OF_COMMAND = 8,      // of the whole command under `run`, and of no part of it
    BS_NAMED_BY_IMAGE = 16, // an image has it only if it has that section or region
    BS_MORE_IS_NO_WORSE = 32,
};

// The rank of the metrics that mostly repeat another.
enum { BS_MINOR_METRIC = 100 };

struct bs_metric_definition {
    const char *pattern; // a name, or one with a "*" that stands for any text
    const char *title;
    const char *description;
    enum bs_measure measure;
    uint8_t rank; // from 0, for the metric that people ask about first
    uint8_t traits;
};

#define BS_WORK_METRIC "work.total"
#define BS_INSTRUCTIONS_METRIC "resource_usage.instructions"
#define BS_WALL_METRIC "build.wall_secs"
#define BS_CPU_METRIC "time.cpu_secs"
#define BS_LOST_METRIC "virtual_calls.lost"
#define BS_UNRECORDED_LINKS_METRIC "coverage.unrecorded_links"

// Every name has one.
const struct bs_metric_definition *bs_get_metric_definition(const char *name);

// The name that people read, as "code size".
bs_string_id bs_get_metric_title(const char *name);

static inline enum bs_measure bs_get_metric_measure(const char *name) {
    return bs_get_metric_definition(name)->measure;
}

static inline int bs_get_metric_rank(const char *name) {
    return bs_get_metric_definition(name)->rank;
}

static inline bool bs_metric_is_noisy(const char *name) {
    return bs_get_metric_definition(name)->traits & BS_NOISY;
}

static inline bool bs_metric_is_of_machine(const char *name) {
    return bs_get_metric_definition(name)->traits & BS_OF_MACHINE;
}

static inline bool bs_is_command_metric(const char *name) {
    return bs_get_metric_definition(name)->traits & BS_OF_COMMAND;
}

static inline bool bs_is_image_size_metric(const char *name) {
    return bs_get_metric_definition(name)->traits & BS_IMAGE_SIZE;
}

// "analysis_results.classes.total" is now "analysis_results.types.total".
bs_string_id bs_get_current_metric_name(bs_string_id name);
