#include "commands/adapter/sample.h"

#include "input/inputs.h"
#include "recorder/run_environment.h"
#include "util/array.h"
#include "util/command.h"
#include "util/file.h"
#include "util/path.h"
#include "util/scratch.h"

#include <errno.h>
#include <unistd.h>

#define WARNING_PREFIX "buildstats: warning: "

struct bs_sample_run bs_record_sample(const bs_string_id *arguments) {
    const bs_string_id output_directory = bs_path_resolve("out");
    if (bs_is_directory(output_directory))
        bs_remove_scratch_directory(output_directory);
    // With no report to follow, a warning comes out on stderr.
    static const char *const launcher[] = {"/proc/self/exe", "run", "--records-only", "--out=out",
                                           "--"};
    BS_AUTO_ARRAY bs_string_id *command = nullptr;
    bs_each_fixed (argument, launcher)
        arrput(command, bs_intern(*argument));
    do
        arrput(command, *arguments);
    while (*arguments++);
    struct bs_error error = {};
    const bs_string_id output = bs_run_program(command, &error);
    const char *warning = output ? strstr(output, WARNING_PREFIX) : nullptr;
    warning = warning ? warning + strlen(WARNING_PREFIX) : nullptr;
    return (struct bs_sample_run){
        bs_read_records(bs_format("%s/" BS_RECORDS_DIRECTORY, output_directory), nullptr, nullptr,
                        &(struct bs_error){}),
        warning ? bs_intern_bytes(warning, strcspn(warning, ";\n")) : nullptr,
        !bs_has_error(&error) ? nullptr
        : output              ? output
                              : bs_intern(error.message)};
}

bs_string_id bs_enter_scratch_directory(struct bs_error *error) {
    const bs_string_id scratch = bs_make_scratch_directory(error);
    if (scratch && chdir(bs_unescape_string(scratch)) != 0)
        bs_set_error(error, "cannot enter %s: %s", scratch, strerror(errno));
    // A sample must be compiled, and recorded by itself with the default settings.
    static const char *const variables[] = {BS_RUN_RECORDS, BS_RUN_ID, "BUILDSTATS_EMBED",
                                            "BUILDSTATS_REDACT"};
    bs_each_fixed (variable, variables)
        unsetenv(*variable);
    if (setenv("CCACHE_DISABLE", "1", true) != 0)
        bs_raise_out_of_memory();
    return scratch;
}

bs_string_id bs_anchor_command(bs_string_id command) {
    return strchr(command, '/') ? bs_path_resolve(command) : command;
}
