#include "recorder/publish.h"

#include "elf/embedded.h"
#include "elf/object.h"
#include "model/descriptors.h"
#include "model/probes.h"
#include "recorder/embedding.h"
#include "recorder/error_boundary.h"
#include "recorder/output_directory.h"
#include "recorder/records.h"
#include "recorder/remote_compile.h"
#include "recorder/run_environment.h"
#include "recorder/side_files.h"
#include "recorder/usage.h"
#include "storage/report_json.h"
#include "util/array.h"
#include "util/file.h"
#include "util/log.h"
#include "util/path.h"
#include "util/scratch.h"

#include <errno.h>
#include <string.h>
#include <xxhash.h>

bool bs_should_record(const char *source, const char *output) {
    BS_ERROR_BOUNDARY(false);
    struct bs_error error = {};
    if (!bs_check_current_directory(&error))
        return bs_disable_on_error(&error);
    const bs_string_id here = bs_get_current_directory();
    const char *reason = nullptr;
    if (strcmp(output, "-") == 0 || bs_matches_any(output, "/dev/null /dev/std* /dev/fd/* /proc/*"))
        reason = "its output is not a file";
    else if (bs_is_probe(bs_path_join(here, source)) || bs_is_probe(bs_path_join(here, output)))
        reason = "it is a configure probe";
    if (reason)
        bs_log("leaves the compile of %s alone: %s", source, reason);
    return !reason;
}

static void save_for_run(struct bs_report *record, const struct bs_product *product,
                         bs_string_id name, struct bs_error *error) {
    struct bs_unit *unit = record->units;
    const struct bs_object object = unit->object;
    unit->run = bs_intern(getenv(BS_RUN_ID));
    record->run = unit->run;
    if (product->assembly) {
        struct stat assembly;
        if (stat(bs_unescape_string(product->assembly), &assembly) != 0) {
            bs_set_error(error, "cannot find the assembly of %s: %s", unit->source,
                         strerror(errno));
            return;
        }
        bs_reset_struct(&bs_object_descriptor, &unit->object);
        bs_save_record(bs_get_pending_record_path(&assembly), record, bs_write_packed_record,
                       error);
    } else {
        // The link will name a temporary object by its real path.
        const bs_string_id path = product->file ? bs_path_resolve(product->file) : name;
        unit->object.path = bs_path_get_relative(record->root, path);
        bs_save_run_record(record, path, bs_write_packed_record, error);
    }
    unit->object = object;
    unit->run = nullptr;
    record->run = nullptr;
}

static void embed_record(const struct bs_settings *settings, const struct bs_unit *unit,
                         const struct bs_product *product, struct bs_error *error) {
    if (!settings->embed || settings->redact || (!product->file && !product->assembly))
        return;
    size_t length = 0;
    char *record = bs_make_embeddable_record(unit, &length);
    if (product->file)
        bs_embed_in_object(bs_intern(product->file), record, length, error);
    else
        bs_embed_in_assembly(
            bs_unescape_string(product->assembly_text ? product->assembly_text : product->assembly),
            record, length, error);
    free(record);
}

struct save_context {
    const struct bs_settings *settings;
    struct bs_report *record;
    bs_string_id name;
    struct bs_error *error;
    bs_string_id measurable; // the object or its copy, or null
};

static void save_alone(void *context) {
    const struct save_context *state = context;
    const struct bs_settings *settings = state->settings;
    struct bs_error *error = state->error;
    if (state->measurable && state->record->units->object.digest < 0)
        bs_measure_object(&state->record->units->object, state->measurable, error);
    state->record->machine = bs_measure_machine();
    const bs_string_id directory =
        settings->directory ? bs_resolve_directory(settings->directory) : nullptr;
    const bs_string_id path = directory ? bs_record_in(directory, state->name)
                                        : bs_format("%s" BS_RECORD_SUFFIX, state->name);
    if (directory && !bs_is_directory(directory))
        bs_make_records_directory(directory, error);
    if (!settings->redact)
        bs_save_record(path, state->record, bs_write_packed_record, error);
    if (bs_settings_request_side_files(settings))
        bs_write_side_files(settings, state->record, state->measurable,
                            bs_intern_bytes(path, strlen(path) - strlen(BS_RECORD_SUFFIX)), error);
}

// Unavailable for a source that is no regular file, as a pipe is.
static int64_t digest_source(bs_string_id source) {
    size_t length = 0;
    char *text = *source != '<' && bs_is_file(source)
                     ? bs_read_file(source, INT32_MAX, &length, &(struct bs_error){})
                     : nullptr;
    const int64_t digest = text ? bs_hash_to_digest(XXH3_64bits(text, length)) : BS_UNAVAILABLE;
    free(text);
    return digest;
}

void bs_publish_unit(const struct bs_settings *settings, struct bs_unit unit,
                     const struct bs_product *product) {
    BS_ERROR_BOUNDARY();
    struct bs_error error = {};
    // Link-time work in a linker ends before the linker does.
    if (unit.role != BS_ROLE_LINK_TIME)
        bs_ignore_size_limit_signal();
    // Any other file would only fill the host's disk.
    if (bs_is_remote_compile()) {
        embed_record(settings, &unit, product, &error);
        bs_disable_on_error(&error);
        return;
    }
    if (unit.role != BS_ROLE_LINK_TIME)
        unit.source_digest = digest_source(unit.source);
    const bs_string_id name = bs_path_resolve(product->name);
    unit.object.path = name;
    struct bs_hash_map resolved_directories = {};
    if (*unit.source != '<')
        unit.source =
            bs_join_source_path(bs_get_current_directory(), unit.source, &resolved_directories);
    bs_map_free(&resolved_directories);
    if (unit.role == BS_ROLE_LINK_TIME)
        unit.link = bs_intern(getenv(BS_RUN_LINK));
    struct bs_report record = bs_create_report();
    arrput(record.units, unit);
    bs_anchor_record(&record, bs_run_records() ? bs_run_root() : bs_get_current_directory());
    embed_record(settings, record.units, product, &error);
    if (product->file)
        bs_measure_object(&record.units->object, bs_intern(product->file), &error);
    if (bs_run_records() && !bs_has_error(&error))
        save_for_run(&record, product, name, &error);
    const bs_string_id preview =
        product->preview && bs_settings_request_sizes(settings)
            ? product->preview(bs_unescape_string(product->preview_input), &error)
            : nullptr;
    struct save_context state = {settings, &record, name, &error,
                                 preview ? preview : bs_intern(product->file)};
    if (settings->standalone && !bs_has_error(&error) &&
        !bs_catch_out_of_memory(save_alone, &state))
        bs_set_error(&error, BS_OUT_OF_MEMORY);
    if (preview)
        bs_remove_scratch_directory(bs_path_get_directory(preview));
    if (bs_disable_on_error(&error))
        bs_log("records the compile of %s", unit.source);
    bs_free_report(&record);
}
