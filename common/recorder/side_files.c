#include "recorder/side_files.h"

#include "elf/object_image.h"
#include "export/graalvm/build_output.h"
#include "export/graalvm/statistics.h"
#include "export/jfr/jfr.h"
#include "model/merge.h"
#include "model/redact.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

static const struct {
    const char *suffix;
    bs_writer *write;
    bool needs_sizes;
} formats[BS_SIDE_FORMAT_COUNT] = {
    [BS_SIDE_BUILD_OUTPUT] = {BS_BUILD_OUTPUT_SUFFIX, bs_write_build_output, true},
    [BS_SIDE_STATISTICS] = {BS_STATISTICS_SUFFIX, bs_write_statistics, false},
    [BS_SIDE_JFR] = {BS_JFR_SUFFIX, bs_write_jfr, false},
};

void bs_write_side_files(const struct bs_settings *settings, struct bs_report *record,
                         bs_string_id file, bs_string_id stem, struct bs_error *error) {
    const bool sized =
        file && record->units->object.code_bytes >= 0 && record->units->role != BS_ROLE_LTO_OBJECT;
    if (sized && !bs_add_object_image(record, file, error))
        return;
    bs_resolve_references(record);
    const bs_string_id object = record->units->object.path;
    const bs_string_id source_file = bs_report_locate(record, record->units->source);
    const bs_string_id object_file = bs_report_locate(record, object);
    if (settings->redact)
        bs_redact_report(record);
    struct bs_scope scope = bs_create_scope(record, record->images);
    for (int format = 0; format < BS_SIDE_FORMAT_COUNT; format++) {
        const bs_string_id path = settings->side_files[format];
        if (!path)
            continue;
        if (*path && (bs_path_resolve(path) == object_file || bs_is_same_file(path, source_file)))
            bs_set_error(
                error, "%s is the compile's own source or object, so it is not overwritten", path);
        if (formats[format].needs_sizes && !sized)
            bs_set_error(error,
                         "%s holds no machine code to measure, so it gets no build-output file",
                         object);
        bs_write_file(*path ? path : bs_format("%s%s", stem, formats[format].suffix),
                      formats[format].write,
                      &(struct bs_export){.scope = &scope, .schema = settings->schema}, error);
    }
    bs_free_scope(&scope);
}
