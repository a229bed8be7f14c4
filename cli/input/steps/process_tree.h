// Parses a process log (recorder/process_log.h) into the tree of the build's processes.
#pragma once

#include "model/model.h"
#include "recorder/process_log.h"
#include "util/hash_map.h"

enum { BS_NO_PROCESS = -1 };

// From the first program that a process executed to its end. The last program names it. Numbers
// that the log lacks are unavailable.
struct bs_logged_process {
    int32_t pid;
    int32_t parent, first_child, last_child, next_sibling; // indexes, or BS_NO_PROCESS
    bs_string_id program;
    const char *directory, *output, *source; // as in the event, in the log's bytes
    uint8_t flags;
    bool has_library; // so its file accesses are in the log
    int32_t wait_status;
    int64_t start_us, exit_us, reap_us, end_us;
    int64_t cpu_us; // with its descendants
    int64_t own_cpu_us;
    int64_t peak_rss_bytes; // with its descendants
    int64_t own_peak_rss_bytes;
    int64_t inherited_rss_bytes;
    uint64_t input_key, output_key;
};

struct bs_file_access {
    int32_t process;
    enum bs_event_kind kind;
    uint64_t key;
    int64_t time_us;
    int64_t modified_us;          // unavailable for a standard stream
    const char *directory, *path; // empty for a standard stream, a program or an argument
};

// Borrows from the log's bytes. Both arrays are in the order of time, and the first process is the
// command under `run`. A process whose parent is not in the log is left out; an ancestor has its
// CPU time.
struct bs_process_tree {
    bs_string_id root;
    struct bs_logged_process *processes;
    struct bs_file_access *accesses;
    struct bs_hash_map resolved_directories;
    bs_string_id *directories;
};

#define bs_each_child(child, tree, process)                                                    \
    for (const struct bs_logged_process *child = bs_get_process(tree, (process)->first_child); \
         child; child = bs_get_process(tree, child->next_sibling))

static inline const struct bs_logged_process *bs_get_process(const struct bs_process_tree *tree,
                                                             int32_t index) {
    return index < 0 ? nullptr : &tree->processes[index];
}

// Skips bytes that are no event. `command` is what `run` measured of the first process, with its
// `wait_status`, or null if that did not end. The tree has no process if the log has no start.
struct bs_process_tree bs_parse_process_log(const char *bytes, size_t length,
                                            const struct bs_process *command, int wait_status);
void bs_free_process_tree(struct bs_process_tree *tree);

// As bs_path_resolve gives it, for the texts of an event. Null if the log lacks a part.
bs_string_id bs_resolve_logged_path(struct bs_process_tree *tree, const char *directory,
                                    const char *path);
