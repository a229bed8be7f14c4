// Records a static library once ar has written it.
#include "binutils/entry.h"

#include "binutils/link_files.h"
#include "binutils/path_cache.h"
#include "binutils/response_files.h"
#include "elf/static_library.h"
#include "model/probes.h"
#include "recorder/error_boundary.h"
#include "recorder/records.h"
#include "recorder/run_environment.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/path.h"

#include <string.h>

static char **operands;

// Two compiles can give equal objects, as for a shared and a static library, so only its path tells
// which one a member is. A file name that two operands or two members have tells nothing.
static void set_object_paths(struct bs_image *library, char *const *files) {
    struct bs_hash_map occurrence_counts = {};
    struct bs_hash_map file_indexes = {};
    bs_each (input, library->inputs)
        bs_map_increase(&occurrence_counts, bs_pointer_key(input->member), 1);
    for (ptrdiff_t i = 0; files[i]; i++) {
        const uint64_t key = bs_pointer_key(bs_escape_path(bs_path_get_file_name(files[i])));
        if (bs_map_get_or_insert(&file_indexes, key, i) != i)
            bs_map_set(&occurrence_counts, key, 0);
    }
    struct bs_path_cache paths = {};
    bs_each (input, library->inputs) {
        const ptrdiff_t index = bs_map_find(&file_indexes, bs_pointer_key(input->member));
        if (index >= 0 && bs_map_find(&occurrence_counts, bs_pointer_key(input->member)) == 1)
            input->object_path = bs_resolve_cached_path(&paths, bs_escape_path(files[index]));
    }
    bs_free_path_cache(&paths);
    bs_map_free(&occurrence_counts);
    bs_map_free(&file_indexes);
}

// Some modifiers take a member's name or a count before the archive's.
static void save_library_record(void) {
    BS_ERROR_BOUNDARY();
    struct bs_error error = {};
    while (*operands && bs_get_link_file_kind(*operands) != BS_FILE_ARCHIVE)
        operands++;
    struct bs_image library = bs_create_image();
    library.path = *operands ? bs_path_resolve(bs_escape_path(*operands)) : nullptr;
    if (!library.path || bs_is_probe(library.path) ||
        !bs_measure_static_library(&library, library.path, &error)) {
        if (bs_disable_on_error(&error))
            bs_log("records nothing: it wrote a thin archive, a probe or no archive");
        return;
    }
    bs_log("records the static library %s", library.path);
    set_object_paths(&library, operands + 1);
    library.run = bs_intern(getenv(BS_RUN_ID));
    library.process.start_us = bs_read_clock_ns(CLOCK_REALTIME) / 1000;
    struct bs_report record = bs_create_report();
    arrput(record.other_images, library);
    bs_save_run_record(&record, library.path, bs_write_plain_record, &error);
    bs_disable_on_error(&error);
}

static void handle_exit(int exit_status) {
    if (exit_status == 0)
        save_library_record();
}

// The letters of the operation and its modifiers come in one or more arguments before any file.
bs_exit_handler *bs_observe_archiver(struct bs_tool_invocation *invocation) {
    char **argv = bs_expand_response_files(invocation->argv).argv;
    bool changes_members = false;
    for (operands = argv && *argv ? argv + 1 : nullptr; operands && *operands; operands++) {
        const char *argument = *operands;
        if (bs_matches_any(argument, "--plugin --target --output --record-libdeps") &&
            operands[1]) {
            operands++;
        } else if (!bs_starts_with(argument, "--")) {
            if (argument[strspn(argument, "-dmpqrstxabcDfilLNoOPSTuUvV")])
                break;
            changes_members |= strpbrk(argument, "dqr") != nullptr;
        }
    }
    if (!changes_members)
        bs_log("leaves it alone: it changes no archive's members");
    return changes_members ? handle_exit : nullptr;
}
