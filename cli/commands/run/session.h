// One recorded run of a command.
#pragma once

#include "commands/run/preparation.h"
#include "model/model.h"
#include "util/error.h"

struct bs_session {
    bs_string_id out;     // absolute
    bs_string_id records; // within it
    bs_string_id root;
    bs_string_id id;                    // null when no report will follow
    struct bs_preparation *preparation; // or null
    const char **excludes;              // globs, as an array
    int schema;
    bool timeline;
    bool collects_remarks;
};

// Makes the directories, and names the run.
bool bs_session_open(struct bs_session *session, const char *out, bool reports,
                     struct bs_error *error);

// Sets this process's environment, so that its children are recorded.
bool bs_session_start_recording(const struct bs_session *session, struct bs_error *error);

// Runs the command to its end, passing on signals. Does `preparation` meanwhile, unless it is null.
// Returns its wait status.
int bs_run_child(char *const *command, struct bs_preparation *preparation,
                 struct bs_process *process, struct bs_error *error);

// Replaces this process with the command, or exits as a shell would.
[[noreturn]] void bs_exec_command(char *const *command);

// What a shell would give for a wait status.
int bs_get_exit_status(int wait_status);

// Merges the records and the process log into this run's report, prints the warnings that the build
// left, and deletes the records of files that are gone.
struct bs_report bs_session_collect(const struct bs_session *session,
                                    const struct bs_process *command, int wait_status,
                                    struct bs_error *error);

// Writes the report and each image's files. Returns their paths, as an array.
bs_string_id *bs_session_publish(const struct bs_session *session, const struct bs_report *report,
                                 struct bs_error *error);
