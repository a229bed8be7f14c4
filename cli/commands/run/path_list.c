#include "commands/run/path_list.h"

#include "util/array.h"
#include "util/file.h"

bs_string_id *bs_read_path_list(bs_string_id file, struct bs_error *error) {
    size_t length = 0;
    char *text = bs_is_file(file) ? bs_read_file(file, INT32_MAX, &length, error) : nullptr;
    bs_string_id *paths = nullptr;
    for (size_t offset = 0; offset < length; offset += strlen(text + offset) + 1)
        arrput(paths, bs_intern(text + offset));
    free(text);
    return paths;
}

static void write_paths(FILE *out, const void *context, struct bs_error *) {
    const bs_string_id *paths = context;
    bs_each (path, paths)
        (void)fprintf(out, "%s%c", *path, '\0');
}

void bs_write_path_list(bs_string_id file, const bs_string_id *paths, struct bs_error *error) {
    bs_write_file(file, write_paths, (const void *)paths, error);
}
