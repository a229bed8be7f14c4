#include "recorder/output_directory.h"

#include "export/graalvm/build_output.h"
#include "export/graalvm/statistics.h"
#include "export/jfr/jfr.h"
#include "storage/report_json.h"
#include "util/file.h"

// The directory may hold the user's files too, so the patterns match only ours.
static bool make_ignored_directory(bs_string_id directory, const char *patterns,
                                   struct bs_error *error) {
    const bs_string_id path = bs_format("%s/.gitignore", directory);
    return bs_get_modification_time_us(path) >= 0 || bs_write_text_file(path, patterns, error);
}

#define COMMON_PATTERNS                                                                        \
    "# Written by buildstats.\n/.gitignore\n/" BS_TEMPORARY_GLOB "\n/*" BS_BUILD_OUTPUT_SUFFIX \
    "\n/*" BS_STATISTICS_SUFFIX "\n"

bool bs_make_records_directory(bs_string_id directory, struct bs_error *error) {
    return make_ignored_directory(
        directory, COMMON_PATTERNS "/*" BS_RECORD_SUFFIX "\n/*" BS_JFR_SUFFIX "\n", error);
}

bool bs_make_output_directory(bs_string_id directory, struct bs_error *error) {
    return make_ignored_directory(directory,
                                  COMMON_PATTERNS
                                  "/build" BS_RECORD_SUFFIX
                                  "\n/build.jfr\n/build.log\n/*" BS_STATUS_SUFFIX
                                  "\n/runs/run-*.json\n/reproducer.*\n/baseline/reproducer.*\n",
                                  error) &&
           make_ignored_directory(bs_format("%s/" BS_RECORDS_DIRECTORY, directory),
                                  "# Written by buildstats.\n*\n", error);
}
