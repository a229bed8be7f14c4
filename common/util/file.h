// Reading files, and writing them whole or not at all.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

#include <stdio.h>
#include <sys/stat.h>

// Sets `error` if it has nothing valid to write. Whoever closes `out` reports the stream's errors.
typedef void bs_writer(FILE *out, const void *context, struct bs_error *error);

// Writes under a temporary name and renames, making directories as needed. A target that is not a
// regular file, such as /dev/stdout or a pipe, is written in place. Writes nothing if `error` is
// already set.
bool bs_write_file(bs_string_id path, bs_writer *write, const void *context,
                   struct bs_error *error);

// The same for a file that a build makes again, and that need not outlast a power failure any more
// than the build's objects do. ext4 writes a file back when it is renamed over another, which takes
// several times as long as writing a small one; these two avoid that.
bool bs_write_derived_file(bs_string_id path, bs_writer *write, const void *context,
                           struct bs_error *error);
// The same for a small file that is likely to hold those bytes already. If it does, only its time
// changes, which takes a fraction of the time of replacing it.
bool bs_update_derived_file(bs_string_id path, bs_writer *write, const void *context,
                            struct bs_error *error);
// As rename. The paths are not escaped.
int bs_rename_derived_file(const char *source, const char *target);

// As bs_write_file, for the bytes that a text was made from.
bool bs_write_text_file(bs_string_id path, const char *text, struct bs_error *error);

// A new name in the directory, which matches BS_TEMPORARY_GLOB.
bs_string_id bs_make_temporary_path(bs_string_id directory);
#define BS_TEMPORARY_GLOB ".buildstats-*.tmp"

bool bs_make_directories(bs_string_id path, struct bs_error *error);

// Opens a regular file for reading, without ever blocking on a pipe. Returns -1 on an error.
int bs_open_file(bs_string_id path, struct stat *status, struct bs_error *error);

// The file's bytes and a final NUL, which the caller frees, or null on an error. Refuses a file
// over `max_bytes`.
char *bs_read_file(bs_string_id path, size_t max_bytes, size_t *length, struct bs_error *error);

// From now on, bs_write_file refuses to replace a file that bs_open_file has opened, by any name.
void bs_protect_input_files(void);

// The paths of the entries of `directory` whose names match one of the space-separated `globs`, as
// an array. It is empty if the directory cannot be read.
bs_string_id *bs_list_files(bs_string_id directory, const char *globs);
// The same, in the order of strcmp.
bs_string_id *bs_list_sorted_files(bs_string_id directory, const char *globs);

bool bs_is_same_file(bs_string_id first, bs_string_id second);
bool bs_is_file(bs_string_id path);
bool bs_is_directory(bs_string_id path);

// When the file last changed, in microseconds since the epoch, or -1 if it is not there.
int64_t bs_get_modification_time_us(bs_string_id path);

static inline int64_t bs_get_status_time_us(const struct stat *status) {
    return (status->st_mtim.tv_sec * INT64_C(1'000'000)) + (status->st_mtim.tv_nsec / 1000);
}
