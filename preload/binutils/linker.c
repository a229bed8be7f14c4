// Records a link: its time, its inputs and the image's sizes.
#include "binutils/entry.h"

#include "binutils/forked_linker.h"
#include "binutils/link_injection.h"
#include "binutils/link_inputs.h"
#include "binutils/link_symbols.h"
#include "binutils/link_worker.h"
#include "binutils/lto_objects.h"
#include "binutils/response_files.h"
#include "binutils/trace_capture.h"
#include "elf/image.h"
#include "model/probes.h"
#include "recorder/error_boundary.h"
#include "recorder/records.h"
#include "recorder/run_environment.h"
#include "recorder/usage.h"
#include "references/references.h"
#include "storage/report_json.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/log.h"
#include "util/parallel.h"
#include "util/path.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct {
    struct bs_link_command command;
    struct bs_image image;
    int64_t previous_modified_us; // of the output, or -1 if it did not exist
    bs_string_id unrecorded_reason;
    struct bs_link_inputs inputs;
} observed = {.inputs = {&observed.command, &observed.image,
                         .owners.list_intermediate = bs_list_lto_definitions}};

static void copy_link_options(void) {
    struct bs_image *image = &observed.image;
    image->collects_sections = observed.command.collects_sections;
    bs_each (operand, observed.command.operands)
        image->has_whole_archive |= operand->mode.is_whole_archive;
    bs_each (name, observed.command.wrapped_symbols)
        image->wrapped_symbols = image->wrapped_symbols
                                     ? bs_format("%s %s", image->wrapped_symbols, *name)
                                     : bs_intern(*name);
}

static struct bs_input_locations locate_inputs(void) {
    return (struct bs_input_locations){.records = bs_run_records()};
}

// `run` traces references once the build has ended, but by then a driver has deleted its objects.
static void trace_temporary_inputs(void) {
    const char *variable = getenv("TMPDIR");
    const bs_string_id directory =
        bs_resolve_directory(bs_escape_path(variable && *variable ? variable : P_tmpdir));
    bool has_temporary = false;
    bs_each (input, observed.image.inputs)
        has_temporary |= !input->member && bs_starts_with(input->path, directory) &&
                         bs_path_get_directory(input->path) == directory;
    if (has_temporary)
        (void)bs_trace_references(&observed.image, locate_inputs(), &(struct bs_summary_cache){});
}

static bool measure_failed_link(struct bs_error *error) {
    struct bs_image *image = &observed.image;
    const struct bs_link_command *command = &observed.command;
    image->size_source = BS_SIZES_UNKNOWN;
    image->total_bytes = image->header_bytes = 0;
    image->input_matching = bs_read_link_inputs(&observed.inputs, error);
    BS_AUTO_ARRAY const char **root_names = nullptr;
    arrput(root_names, command->entry_symbol ? command->entry_symbol : "_start");
    arrput(root_names, "main");
    bs_each (name, command->undefined_symbols)
        arrput(root_names, *name);
    const char *obstacle = bs_trace_failed_link(image, locate_inputs(), root_names);
    if (obstacle)
        bs_log("has only the regions of the failed link: %s", obstacle);
    return !bs_has_error(error);
}

static bool measure_image(struct bs_error *error) {
    struct bs_image *image = &observed.image;
    const struct bs_link_command *command = &observed.command;
    // File times are coarse, so a recent one also counts.
    const int64_t tolerance_us = 2'000'000;
    const int64_t modified_us = bs_get_modification_time_us(image->path);
    if (modified_us < 0 || (modified_us == observed.previous_modified_us &&
                            modified_us < image->process.start_us - tolerance_us))
        return bs_set_error(error, "the linker did not write the file that its command line names");
    struct bs_elf file = bs_elf_open(image->path, error);
    const bool is_elf = elf_kind(file.handle) == ELF_K_ELF;
    bs_close_elf(file);
    if (!is_elf)
        return bs_set_error(error, "its output is not an ELF file");

    image->input_matching = bs_read_link_inputs(&observed.inputs, error);
    if (!bs_measure_image(image, image->path, &observed.inputs.owners, error))
        return false;
    const char *driver_options = getenv("COLLECT_GCC_OPTIONS");
    image->uses_lto_cache = command->uses_lto_cache ||
                            (driver_options && strstr(driver_options, "'-flto-incremental="));

    trace_temporary_inputs();
    return true;
}

// Returns null, or why the link is unrecorded.
static bs_string_id measure_link(void) {
    struct bs_error error = {};
    copy_link_options();
    if (observed.unrecorded_reason)
        return bs_intern(observed.unrecorded_reason);
    return (observed.image.is_failed ? measure_failed_link : measure_image)(&error)
               ? nullptr
               : bs_intern(error.message);
}

static void save_link_record(bs_string_id reason) {
    struct bs_image *image = &observed.image;
    struct bs_report record = bs_create_report();
    // `run` measures the machine itself, unless it leaves the report to someone else.
    if (!image->run)
        record.machine = bs_measure_machine();
    if (reason) {
        bs_log("lists the link of %s as unrecorded: %s", image->path, reason);
        arrput(record.unrecorded_steps,
               ((struct bs_unrecorded_step){.kind = BS_STEP_LINK,
                                            .path = image->path,
                                            .reason = reason,
                                            .run = image->run,
                                            .start_us = image->process.start_us}));
    } else {
        bs_log("records the link of %s, with %td objects (found by: %s)", image->path,
               arrlen(image->inputs), bs_input_matching_names[image->input_matching]);
        arrput(record.images, *image);
    }
    // A link is too short to spend time on compressing.
    struct bs_error error = {};
    bs_save_run_record(&record, image->path, bs_write_plain_record, &error);
    bs_disable_on_error(&error);
}

static void record_in_worker(void *) {
    bs_ignore_size_limit_signal();
    bs_read_link_inputs_early(&observed.inputs);
    observed.image.process = bs_receive_link_usage();
    bs_enable_threads();
    const bs_string_id reason = measure_link();
    observed.image.process = bs_receive_link_usage();
    save_link_record(reason);
}

// Call it once the measuring has begun, so that a forked linker's teardown overlaps that.
static void add_child_usage(void) {
    if (observed.command.may_detach)
        return;
    bs_wait_for_forked_linker();
    bs_add_child_usage(&observed.image.process);
}

static void record_link(void) {
    BS_ERROR_BOUNDARY();
    bs_enable_threads();
    if (!bs_has_link_worker()) {
        const bs_string_id reason = measure_link();
        add_child_usage();
        save_link_record(reason);
        return;
    }
    bs_send_link_usage(&observed.image.process);
    add_child_usage();
    bs_send_link_usage(&observed.image.process);
    if (!bs_finish_link_worker()) {
        bs_log("records the link itself: its worker has died");
        save_link_record(measure_link());
    }
}

static void handle_exit(int exit_status) {
    struct bs_process *process = &observed.image.process;
    process->wall_us = (bs_read_clock_ns(CLOCK_REALTIME) / 1000) - process->start_us;
    if (observed.inputs.has_trace) {
        const struct bs_link_trace trace =
            bs_finish_trace_capture(observed.command.prints_memory_usage);
        observed.inputs.traced_files = trace.files;
        observed.image.regions = trace.regions;
    }
    bs_each (region, exit_status != 0 && observed.image.run ? observed.image.regions : nullptr)
        observed.image.is_failed |= bs_is_overflowed(region);
    if (exit_status != 0 && !observed.image.is_failed) {
        bs_log("records nothing: the link failed with exit status %d", exit_status);
        bs_cancel_link_worker();
        return;
    }
    if (!observed.command.may_detach)
        bs_measure_usage(process);
    record_link();
}

static void pass_usage_to_parent(int exit_status) {
    if (exit_status == 0 && !observed.command.may_detach)
        bs_wait_for_forked_linker();
}

// libtool links again, under such names, to install a file or to run it in place.
static bool is_libtool_relink(bs_string_id path) {
    return bs_matches_any(
        path, "*/.libs/*T */.libs/lt-* */.libs/[0-9]*-lt-* /tmp/libtool-???????[0-9A-Za-z]/*");
}

// The link's ID is its start time and its process ID, so it survives an exec in the environment.
static bs_string_id format_link_id(int64_t start_us) {
    return bs_format("%llx-%x", (long long)start_us, getpid());
}

// Returns the start of the link that this same process began before mold executed itself again, or
// BS_UNAVAILABLE if a parent process observes that link.
static int64_t get_restarted_link_start(void) {
    const char *id = getenv(BS_RUN_LINK);
    const int64_t start_us = id ? strtoll(id, nullptr, 16) : 0;
    return id && strcmp(id, format_link_id(start_us)) == 0 ? start_us : BS_UNAVAILABLE;
}

static const char *find_reason_to_skip(const struct bs_link_command *command, bs_string_id output) {
    if (command->writes_no_image || (!command->operands && !observed.unrecorded_reason))
        return "it links nothing";
    if (bs_get_modification_time_us(output) >= 0 && !bs_is_file(output))
        return "its output is not a regular file";
    if (command->output && strcmp(command->output, "-") == 0)
        return "its output is standard output";
    if (bs_is_probe(output))
        return "it builds a configure probe";
    return is_libtool_relink(output) ? "it is a relink by libtool" : nullptr;
}

// Returns `handler`, or null on an error. Call it after any fork of our own.
static bs_exit_handler *track_forks(enum bs_tool linker, bs_exit_handler *handler) {
    struct bs_error error = {};
    return linker != BS_TOOL_MOLD || bs_track_forked_linker(&error) || bs_disable_on_error(&error)
               ? handler
               : nullptr;
}

bs_exit_handler *bs_observe_linker(struct bs_tool_invocation *invocation) {
    const int64_t start_us =
        (bs_read_clock_ns(CLOCK_REALTIME) - bs_read_clock_ns(CLOCK_PROCESS_CPUTIME_ID)) / 1000;
    const struct bs_expanded_arguments arguments = bs_expand_response_files(invocation->argv);
    if (!arguments.argv)
        observed.unrecorded_reason =
            "a response file is a pipe or cannot be read, or they nest too deeply";
    struct bs_link_command *command = &observed.command;
    *command =
        bs_parse_link_command(invocation->tool, arguments.argv ? arguments.argv : invocation->argv);
    if (command->is_other_flavor)
        observed.unrecorded_reason = "its target is not ELF";
    struct bs_image *image = &observed.image;
    *image = bs_create_image();
    image->path = bs_path_resolve(command->output ? bs_escape_path(command->output) : "a.out");
    const char *reason_to_skip = find_reason_to_skip(command, image->path);
    if (reason_to_skip) {
        bs_log("leaves the link alone: %s", reason_to_skip);
        return nullptr;
    }
    struct bs_error error = {};
    if (!bs_check_current_directory(&error)) {
        bs_disable_on_error(&error);
        return nullptr;
    }
    if (command->is_restarted && get_restarted_link_start() < 0) {
        bs_log("leaves the link alone: its parent process records it");
        return track_forks(invocation->tool, pass_usage_to_parent);
    }
    observed.previous_modified_us = bs_get_modification_time_us(image->path);
    image->process.start_us = command->is_restarted ? get_restarted_link_start() : start_us;
    image->linker = bs_intern(bs_get_tool_name(invocation->tool));
    image->run = bs_intern(getenv(BS_RUN_ID));
    image->link = format_link_id(image->process.start_us);
    setenv(BS_RUN_LINK, image->link, true);
    setenv(BS_RUN_IMAGE, bs_unescape_string(image->path), true);

    invocation->handle_open = bs_copy_lto_object;
    observed.inputs.has_trace =
        arguments.argv && bs_inject_link_options(command, arguments.is_ambiguous, invocation);
    if (!observed.unrecorded_reason && bs_can_read_link_inputs_early(&observed.inputs))
        bs_start_link_worker(record_in_worker);
    return track_forks(invocation->tool, handle_exit);
}
