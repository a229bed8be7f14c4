#include "commands/run/file_search.h"

#include "elf/archive.h"
#include "util/array.h"
#include "util/path.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A rename sets the change time of the file and of its new directory.
static bool has_changed(const struct bs_file_search *search, const struct stat *status) {
    return status->st_ctim.tv_sec * INT64_C(1'000'000) + status->st_ctim.tv_nsec / 1000 >=
           search->since_us;
}

static bool is_candidate(const struct bs_file_search *search, int directory, const char *name) {
    struct stat status;
    if ((!search->includes_objects && bs_ends_with(name, ".o")) ||
        fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode) ||
        !has_changed(search, &status))
        return false;
    const int file = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    char magic[8] = {};
    const bool is_read = read(file, magic, sizeof magic) == sizeof magic;
    close(file);
    return is_read &&
           (memcmp(magic, ELFMAG, SELFMAG) == 0 || bs_has_archive_magic(magic, sizeof magic));
}

// Breadth first, so that the limit keeps the directories nearest to the start.
void bs_search_changed_files(struct bs_file_search *search, bs_string_id directory) {
    enum { MAX_DIRECTORY_COUNT = 100'000 };
    bs_string_id *queue = nullptr;
    arrput(queue, directory);
    dev_t device = 0;
    for (ptrdiff_t i = 0; i < arrlen(queue) && i < MAX_DIRECTORY_COUNT; i++) {
        DIR *listing = bs_map_add(&search->skipped, bs_pointer_key(queue[i]))
                           ? opendir(bs_unescape_string(queue[i]))
                           : nullptr;
        struct stat status = {};
        if (!listing)
            continue;
        const int descriptor = dirfd(listing);
        const bool has_status = descriptor >= 0 && fstat(descriptor, &status) == 0;
        device = i == 0 ? status.st_dev : device;
        for (const struct dirent *entry = nullptr;
             has_status && status.st_dev == device && (entry = readdir(listing));) {
            const bool may_be_directory = entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN;
            if (may_be_directory && !bs_matches_any(entry->d_name, ". .. .git"))
                arrput(queue, bs_path_join(queue[i], bs_escape_path(entry->d_name)));
            if (entry->d_type == DT_DIR || !has_changed(search, &status) ||
                !is_candidate(search, descriptor, entry->d_name))
                continue;
            const bs_string_id path = bs_path_join(queue[i], bs_escape_path(entry->d_name));
            if (bs_map_find(&search->skipped, bs_pointer_key(path)) < 0)
                arrput(search->paths, path);
        }
        closedir(listing);
    }
    arrfree(queue);
}
