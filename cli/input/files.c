#include "input/files.h"

#include "elf/archive.h"
#include "elf/image.h"
#include "elf/static_library.h"
#include "export/jfr/jfr.h"
#include "input/graalvm.h"
#include "input/text.h"
#include "storage/report_json.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

#include <string.h>
#include <unistd.h>

static const size_t max_bytes = (size_t)2 << 30U;

static bool read_binary(bs_string_id path, bool is_archive, struct bs_report *report,
                        struct bs_error *error) {
    *report = bs_create_report();
    const bs_string_id absolute = bs_path_resolve(path);
    const bs_string_id here = bs_get_current_directory();
    report->root =
        bs_path_get_relative(here, absolute) != absolute ? here : bs_path_get_directory(absolute);
    struct bs_image image = bs_create_image();
    image.path = bs_path_get_relative(report->root, absolute);
    if (!is_archive)
        (void)bs_measure_image(&image, path, &(struct bs_owners){}, error);
    else if (!bs_measure_static_library(&image, path, error) && !bs_has_error(error))
        bs_set_error(error, "%s is a thin archive, which holds no objects; name those", path);
    arrput(*(is_archive ? &report->other_images : &report->images), image);
    if (bs_has_error(error))
        bs_free_report(report);
    return !bs_has_error(error);
}

// Consumes `bytes`.
static bool parse_bytes(bs_string_id path, char *bytes, size_t length, struct bs_report *report,
                        struct bs_error *error) {
    const bool is_read =
        bs_parse_jfr(bytes, length, report, error) ||
        (!bs_has_error(error) && bs_decode_text(&bytes, &length, error) &&
         (bs_parse_report(bytes, length, report, error) ||
          (!bs_has_error(error) && bs_parse_graalvm(path, bytes, length, report, error))));
    free(bytes);
    return is_read;
}

void bs_resolve_stored_root(struct bs_report *report, bs_string_id path) {
    if (report->root)
        report->root = bs_path_join(
            bs_path_get_directory(*path == '/' ? path : bs_path_resolve(path)), report->root);
}

bool bs_read_input_file(bs_string_id path, struct bs_report *report, struct bs_error *error) {
    const int file = bs_open_file(path, &(struct stat){}, error);
    if (file < 0)
        return false;
    char opening[sizeof BS_OPENING] = {};
    bool is_read = false;
    if (pread(file, opening, sizeof opening - 1, 0) > 0 && strcmp(opening, BS_OPENING) == 0) {
        // A file that is as we wrote it may be too large to hold.
        FILE *in = bs_check_allocation(fdopen(file, "r"));
        (void)setvbuf(in, nullptr, _IONBF, 0);
        is_read = bs_read_report(in, report, error);
    } else {
        close(file);
        const bool is_archive = bs_has_archive_magic(opening, strlen(opening));
        if (is_archive || bs_starts_with(opening, ELFMAG))
            return read_binary(path, is_archive, report, error);
        size_t length = 0;
        char *bytes = bs_read_file(path, max_bytes, &length, error);
        if (!bytes)
            return false;
        is_read = parse_bytes(path, bytes, length, report, error);
    }
    if (bs_has_error(error))
        return bs_prefix_error(error, "cannot read %s: ", path);
    if (is_read)
        bs_resolve_stored_root(report, path);
    return is_read;
}
