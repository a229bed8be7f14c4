#include "util/file.h"

#include "util/array.h"
#include "util/clock.h"
#include "util/hash_map.h"
#include "util/memory.h"
#include "util/parallel.h"
#include "util/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool bs_make_directories(bs_string_id path, struct bs_error *error) {
    if (bs_is_directory(path))
        return true;
    const bs_string_id parent = bs_path_get_directory(path);
    if (parent != path && !bs_make_directories(parent, error))
        return false;
    if (mkdir(bs_unescape_string(path), 0777) != 0 && (errno != EEXIST || !bs_is_directory(path)))
        return bs_set_error(error, "cannot create the directory %s: %s", path, strerror(errno));
    return true;
}

static struct {
    pthread_mutex_t lock;
    bool is_enabled;
    struct bs_hash_map identities;
} input_files = {.lock = PTHREAD_MUTEX_INITIALIZER};

void bs_protect_input_files(void) {
    input_files.is_enabled = true;
}

static uint64_t get_file_identity(const struct stat *status) {
    return bs_combine_keys(status->st_dev, status->st_ino);
}

static void add_input_file(void *status) {
    bs_map_add(&input_files.identities, get_file_identity(status));
}

// Any thread may open a file, but only the main one writes, after the others have ended.
static bool is_input_file(const char *path) {
    struct stat status;
    return input_files.is_enabled && stat(path, &status) == 0 &&
           bs_map_find(&input_files.identities, get_file_identity(&status)) >= 0;
}

bool bs_is_same_file(bs_string_id first, bs_string_id second) {
    struct stat statuses[2];
    return stat(bs_unescape_string(first), &statuses[0]) == 0 &&
           stat(bs_unescape_string(second), &statuses[1]) == 0 &&
           get_file_identity(&statuses[0]) == get_file_identity(&statuses[1]);
}

struct write_request {
    bs_writer *write;
    const void *context;
    struct bs_error *error;
    int (*rename)(const char *source, const char *target);
    FILE *out;
};

static void run_writer(void *context) {
    const struct write_request *request = context;
    request->write(request->out, request->context, request->error);
}

static bool set_system_error(struct bs_error *error) {
    return bs_set_error(error, "%s", strerror(errno));
}

static bool write_and_close(struct write_request *request) {
    FILE *out = request->out;
    if (!out)
        return set_system_error(request->error);
    char buffer[1U << 16U];
    (void)setvbuf(out, buffer, _IOFBF, sizeof buffer);
    __fsetlocking(out, FSETLOCKING_BYCALLER);
    if (!bs_catch_out_of_memory(run_writer, request))
        bs_set_error(request->error, BS_OUT_OF_MEMORY);
    if (fflush(out) != 0 || ferror(out))
        set_system_error(request->error);
    if (fclose(out) != 0)
        set_system_error(request->error);
    return !bs_has_error(request->error);
}

bs_string_id bs_make_temporary_path(bs_string_id directory) {
    return bs_format("%s/.buildstats-%d-%llx.tmp", directory, gettid(),
                     (long long)bs_get_time_ns());
}

static void replace_file(bs_string_id path, struct write_request *request) {
    const char *target = bs_unescape_string(path);
    const bs_string_id directory = bs_path_get_directory(path);
    const char *temporary = bs_unescape_string(bs_make_temporary_path(directory));
    request->out = fopen(temporary, "wxe");
    if (!request->out && errno == ENOENT && bs_make_directories(directory, request->error))
        request->out = fopen(temporary, "wxe");
    if (write_and_close(request) && request->rename(temporary, target) != 0)
        set_system_error(request->error);
    if (request->out && bs_has_error(request->error))
        unlink(temporary);
}

static bool write_file(bs_string_id path, struct write_request request) {
    struct bs_error *error = request.error;
    if (bs_has_error(error))
        return false;
    const char *target = bs_unescape_string(path);
    struct stat status;
    char real[PATH_MAX];
    if (is_input_file(target)) {
        bs_set_error(error, "it is an input of this command");
    } else if (lstat(target, &status) != 0 || S_ISREG(status.st_mode)) {
        replace_file(path, &request);
    } else if (!bs_matches_any(path, "/dev/* /proc/*") && bs_is_file(path) &&
               realpath(target, real)) {
        replace_file(bs_escape_path(real), &request);
    } else {
        request.out = fopen(target, "ae");
        write_and_close(&request);
    }
    return !bs_has_error(error) || bs_prefix_error(error, "cannot write %s: ", path);
}

bool bs_write_file(bs_string_id path, bs_writer *write, const void *context,
                   struct bs_error *error) {
    return write_file(path, (struct write_request){write, context, error, rename});
}

int bs_rename_derived_file(const char *source, const char *target) {
    struct stat status;
    if (lstat(target, &status) != 0 || !S_ISREG(status.st_mode) ||
        renameat2(AT_FDCWD, source, AT_FDCWD, target, RENAME_EXCHANGE) != 0)
        return rename(source, target);
    unlink(source);
    return 0;
}

bool bs_write_derived_file(bs_string_id path, bs_writer *write, const void *context,
                           struct bs_error *error) {
    return write_file(path, (struct write_request){write, context, error, bs_rename_derived_file});
}

struct file_content {
    char *bytes;
    size_t length;
};

static void write_content(FILE *out, const void *context, struct bs_error *) {
    const struct file_content *content = context;
    (void)fwrite(content->bytes, 1, content->length, out);
}

bool bs_update_derived_file(bs_string_id path, bs_writer *write, const void *context,
                            struct bs_error *error) {
    if (bs_has_error(error))
        return false;
    struct file_content content = {};
    FILE *memory = bs_check_allocation(open_memstream(&content.bytes, &content.length));
    write(memory, context, error);
    const bool is_cut_short = ferror(memory);
    if (fclose(memory) != 0 || is_cut_short)
        bs_set_error(error, BS_OUT_OF_MEMORY);
    if (bs_has_error(error)) {
        free(content.bytes);
        return bs_prefix_error(error, "cannot write %s: ", path);
    }
    size_t length = 0;
    char *bytes = bs_read_file(path, content.length, &length, &(struct bs_error){});
    if (!bytes || length != content.length || memcmp(bytes, content.bytes, length) != 0 ||
        utimensat(AT_FDCWD, bs_unescape_string(path), nullptr, 0) != 0)
        bs_write_derived_file(path, write_content, &content, error);
    free(bytes);
    free(content.bytes);
    return !bs_has_error(error);
}

int bs_open_file(bs_string_id path, struct stat *status, struct bs_error *error) {
    const int file = open(bs_unescape_string(path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        bs_set_error(error, "cannot read %s: %s", path, strerror(errno));
        return -1;
    }
    if (fstat(file, status) != 0 || !S_ISREG(status->st_mode)) {
        close(file);
        bs_set_error(error, "cannot read %s: not a regular file", path);
        return -1;
    }
    if (input_files.is_enabled)
        bs_run_locked(&input_files.lock, add_input_file, status);
    return file;
}

char *bs_read_file(bs_string_id path, size_t max_bytes, size_t *length, struct bs_error *error) {
    *length = 0;
    struct stat status;
    const int file = bs_open_file(path, &status, error);
    if (file < 0)
        return nullptr;
    // Files under /proc and /sys claim a length of 0, so read until the end instead of trusting it.
    const off_t claimed = status.st_size;
    size_t capacity = claimed > 0 ? (size_t)claimed + 1 : BUFSIZ;
    size_t used = 0;
    char *bytes = nullptr;
    ssize_t got = 0;
    for (; used <= max_bytes && claimed <= (off_t)max_bytes; capacity *= 2) {
        bytes = bs_resize(bytes, capacity + 1);
        while (used < capacity &&
               (got = pread(file, bytes + used, capacity - used, (off_t)used)) > 0)
            used += (size_t)got;
        if (got <= 0)
            break;
    }
    const int read_error = errno;
    close(file);
    if (got < 0 || !bytes || used > max_bytes) {
        free(bytes);
        if (got < 0)
            bs_set_error(error, "cannot read %s: %s", path, strerror(read_error));
        else
            bs_set_error(error, "%s is larger than the limit of %zu MiB", path, max_bytes >> 20U);
        return nullptr;
    }
    bytes[used] = '\0';
    *length = used;
    return bytes;
}

bs_string_id *bs_list_files(bs_string_id directory, const char *globs) {
    bs_string_id *paths = nullptr;
    DIR *listing = opendir(bs_unescape_string(directory));
    for (const struct dirent *entry = nullptr; listing && (entry = readdir(listing));)
        if (bs_matches_any(entry->d_name, globs))
            arrput(paths, bs_format("%s/%s", directory, bs_escape_path(entry->d_name)));
    if (listing)
        closedir(listing);
    return paths;
}

static int compare_paths(const void *first, const void *second) {
    return bs_compare_strings(*(const bs_string_id *)first, *(const bs_string_id *)second);
}

bs_string_id *bs_list_sorted_files(bs_string_id directory, const char *globs) {
    bs_string_id *paths = bs_list_files(directory, globs);
    bs_sort(paths, compare_paths);
    return paths;
}

bool bs_is_file(bs_string_id path) {
    struct stat status;
    return stat(bs_unescape_string(path), &status) == 0 && S_ISREG(status.st_mode);
}

bool bs_is_directory(bs_string_id path) {
    struct stat status;
    return stat(bs_unescape_string(path), &status) == 0 && S_ISDIR(status.st_mode);
}

int64_t bs_get_modification_time_us(bs_string_id path) {
    struct stat status;
    if (stat(bs_unescape_string(path), &status) != 0)
        return -1;
    return bs_get_status_time_us(&status);
}

static void write_text(FILE *out, const void *text, struct bs_error *) {
    (void)fputs(text, out);
}

bool bs_write_text_file(bs_string_id path, const char *text, struct bs_error *error) {
    return bs_write_file(path, write_text, bs_unescape_string(bs_intern(text)), error);
}
