// Turns the command's INPUT arguments into one report.
#pragma once

#include "input/record_cache.h"
#include "input/sources.h"
#include "recorder/output_directory.h"
#include "storage/report_json.h"
#include "util/error.h"

// Each path is an output directory, a build tree, or a file of any kind that we read. One that is
// malformed or holds nothing is an error, and the report is then incomplete.
struct bs_report bs_load_inputs(char *const *paths, int count, struct bs_error *error);

// The same for a build that is presented as the latest. It warns if a directory's images have
// changed since. Their numbers stay those of the run, since several runs may have used one build
// tree.
struct bs_report bs_load_recorded_build(char *const *paths, int count, struct bs_error *error);

// The same for the build that is to be judged. A directory then stands for the build tree as it is
// now, so an image that has changed since it was recorded is measured again. A scan leaves out the
// `baselines` (an array of paths).
struct bs_report bs_load_current_build(char *const *paths, int count, const char *const *baselines,
                                       struct bs_error *error);

// Merges the records in `directory` under `root`, which may be null. A broken one costs a warning.
// `cache` may be null.
struct bs_report bs_read_records(bs_string_id directory, bs_string_id root,
                                 struct bs_record_cache *cache, struct bs_error *error);

// Checks a merged report against its objects, and adds what they and its images tell. `current_run`
// may be null.
void bs_complete_report(struct bs_report *report, bs_string_id current_run, struct bs_error *error);
