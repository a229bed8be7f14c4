// The plugin's settings, from its arguments and the environment.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

enum bs_side_format : uint8_t {
    BS_SIDE_BUILD_OUTPUT,
    BS_SIDE_STATISTICS,
    BS_SIDE_JFR,
    BS_SIDE_FORMAT_COUNT
};

struct bs_settings {
    bool standalone; // loaded by -fplugin, and not only by `run`
    bs_string_id directory;
    bs_string_id
        side_files[BS_SIDE_FORMAT_COUNT]; // null when not requested; empty for the default name
    int schema;
    int64_t threshold_us;
    bool embed;
    bool redact;
    bool collects_remarks; // by `run --remarks`
};

// The defaults, then each BUILDSTATS_KEY.
struct bs_settings bs_read_settings(struct bs_error *error);

// For adapters. Each disables recording on an unknown key or a bad value. `value` is null for a
// bare key.
void bs_load_settings(struct bs_settings *settings);
void bs_settings_apply(struct bs_settings *settings, const char *key, const char *value);

bool bs_settings_request_side_files(const struct bs_settings *settings);

// Whether a format was asked for that holds the object's sizes.
bool bs_settings_request_sizes(const struct bs_settings *settings);

// The threshold for bs_create_recorder.
int64_t bs_settings_request_timeline(const struct bs_settings *settings);

// Reads a whole number of microseconds.
int64_t bs_parse_threshold(const char *text, struct bs_error *error);
