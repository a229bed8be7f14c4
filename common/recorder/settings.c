#include "recorder/settings.h"

#include "export/graalvm/build_output.h"
#include "recorder/error_boundary.h"
#include "recorder/run_environment.h"
#include "util/array.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_THRESHOLD_US = 500 };

enum key : uint8_t {
    BUILD_OUTPUT = BS_SIDE_BUILD_OUTPUT,
    STATISTICS = BS_SIDE_STATISTICS,
    JFR = BS_SIDE_JFR,
    DIR,
    SCHEMA,
    THRESHOLD,
    EMBED,
    REDACT
};

static const struct {
    const char *name;
    const char *variable;
} keys[] = {
    [BUILD_OUTPUT] = {"build-output", "BUILDSTATS_BUILD_OUTPUT"},
    [STATISTICS] = {"statistics", "BUILDSTATS_STATISTICS"},
    [JFR] = {"jfr", "BUILDSTATS_JFR"},
    [DIR] = {"dir", "BUILDSTATS_DIR"},
    [SCHEMA] = {"schema", "BUILDSTATS_SCHEMA"},
    [THRESHOLD] = {"threshold", "BUILDSTATS_THRESHOLD"},
    [EMBED] = {"embed", "BUILDSTATS_EMBED"},
    [REDACT] = {"redact", "BUILDSTATS_REDACT"},
};

enum answer : uint8_t { NO, YES, NEITHER };

static enum answer get_answer(const char *value) {
    static const char *const tokens[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    if (!value)
        return YES;
    for (size_t i = 0; i < bs_count(tokens); i++)
        if (strcasecmp(value, tokens[i]) == 0)
            return i % 2 ? YES : NO;
    return NEITHER;
}

static bool parse_switch(enum key key, const char *value, struct bs_error *error) {
    if (get_answer(value) == NEITHER)
        bs_set_error(error, "the setting %s is 1 or 0, not \"%s\"", keys[key].name, value);
    return get_answer(value) == YES;
}

int64_t bs_parse_threshold(const char *text, struct bs_error *error) {
    const long long an_hour = 3'600'000'000;
    char *end = nullptr;
    const long long us = strtoll(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || us > an_hour)
        bs_set_error(error,
                     "the threshold is a whole number of microseconds, up to an hour, not \"%s\"",
                     text);
    return us;
}

static void apply_setting(struct bs_settings *settings, enum key key, const char *value,
                          struct bs_error *error) {
    if ((key == DIR || key == SCHEMA || key == THRESHOLD) && (!value || !*value)) {
        bs_set_error(error, "the setting %s needs a value", keys[key].name);
        return;
    }
    switch (key) {
    case BUILD_OUTPUT:
    case STATISTICS:
    case JFR:
        settings->side_files[key] = get_answer(value) == NO
                                        ? nullptr
                                        : bs_escape_path(get_answer(value) == YES ? "" : value);
        break;
    case DIR:
        settings->directory = bs_escape_path(value);
        break;
    case SCHEMA:
        settings->schema = bs_parse_schema(value, error);
        break;
    case THRESHOLD:
        settings->threshold_us = bs_parse_threshold(value, error);
        break;
    case EMBED:
        settings->embed = parse_switch(key, value, error);
        break;
    case REDACT:
        settings->redact = parse_switch(key, value, error);
        break;
    }
}

struct bs_settings bs_read_settings(struct bs_error *error) {
    struct bs_settings settings = {.schema = BS_NEWEST_SCHEMA,
                                   .threshold_us = DEFAULT_THRESHOLD_US,
                                   .collects_remarks = getenv(BS_RUN_REMARKS) != nullptr};
    bs_each_fixed (key, keys) {
        const char *value = getenv(key->variable);
        if (value && *value)
            apply_setting(&settings, (enum key)(key - keys), value, error);
    }
    return settings;
}

void bs_load_settings(struct bs_settings *settings) {
    BS_ERROR_BOUNDARY();
    struct bs_error error = {};
    *settings = bs_read_settings(&error);
    bs_disable_on_error(&error);
}

void bs_settings_apply(struct bs_settings *settings, const char *key, const char *value) {
    BS_ERROR_BOUNDARY();
    bs_each_fixed (known, keys) {
        if (strcmp(known->name, key) == 0) {
            struct bs_error error = {};
            apply_setting(settings, (enum key)(known - keys), value, &error);
            bs_disable_on_error(&error);
            return;
        }
    }
    bs_disable_recording(
        "unknown setting \"%s\" (there are dir, build-output, statistics, jfr, schema, "
        "threshold, embed and redact)",
        key);
}

bool bs_settings_request_side_files(const struct bs_settings *settings) {
    bs_each_fixed (file, settings->side_files)
        if (*file)
            return settings->standalone;
    return false;
}

bool bs_settings_request_sizes(const struct bs_settings *settings) {
    return settings->standalone &&
           (settings->side_files[BS_SIDE_BUILD_OUTPUT] || settings->side_files[BS_SIDE_JFR]);
}

int64_t bs_settings_request_timeline(const struct bs_settings *settings) {
    return settings->side_files[BS_SIDE_JFR] || getenv(BS_RUN_TIMELINE) ? settings->threshold_us
                                                                        : BS_UNAVAILABLE;
}
