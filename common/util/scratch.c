#include "util/scratch.h"

#include "util/path.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bs_string_id bs_make_scratch_directory(struct bs_error *error) {
    const char *parent = getenv("TMPDIR");
    char directory[PATH_MAX];
    (void)snprintf(directory, sizeof directory, "%s/buildstats-XXXXXX",
                   parent && *parent ? parent : "/tmp");
    if (!mkdtemp(directory)) {
        bs_set_error(error, "cannot create the directory %s: %s", directory, strerror(errno));
        return nullptr;
    }
    return bs_path_resolve(bs_escape_path(directory));
}

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *status,
                        [[maybe_unused]] int type, [[maybe_unused]] struct FTW *location) {
    (void)remove(path);
    return 0;
}

void bs_remove_scratch_directory(bs_string_id directory) {
    enum { MAX_OPEN_DIRECTORIES = 16 };
    nftw(bs_unescape_string(directory), remove_entry, MAX_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}
