#include "input/runs.h"

#include "input/inputs.h"
#include "util/array.h"
#include "util/file.h"

bool bs_load_saved_runs(const char *operand, struct bs_report **reports, struct bs_error *error) {
    BS_AUTO_ARRAY bs_string_id *paths =
        bs_list_sorted_files(bs_format("%s/" BS_RUNS_DIRECTORY, operand), BS_RUN_FILE_GLOB);
    bs_each (path, paths)
        arrput(*reports, bs_load_inputs((char *const *)path, 1, error));
    return paths;
}
