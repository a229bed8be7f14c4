#include "commands/run/plain_path.h"

#include "util/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool bs_is_plain_path(const char *path) {
    return !path[strspn(path,
                        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+@-")];
}

bs_string_id bs_get_plain_path(bs_string_id directory, struct bs_error *error) {
    if (bs_is_plain_path(directory))
        return directory;
    bs_make_directories(directory, error);
    // Others may read it, since a build may change its user, but code is loaded through it, so
    // nobody else may write there.
    const bs_string_id links = bs_format("/tmp/buildstats-links-%u", geteuid());
    struct stat status;
    if ((mkdir(links, 0755) != 0 && errno != EEXIST) || lstat(links, &status) != 0)
        bs_set_error(error, "cannot create the directory %s: %s", links, strerror(errno));
    else if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
             (status.st_mode & (S_IWGRP | S_IWOTH)))
        bs_set_error(error, "%s is not a directory of your own", links);
    if (bs_has_error(error))
        return directory;
    const bs_string_id link =
        bs_format("%s/%012llx", links, (unsigned long long)bs_get_string_digest(directory));
    if (symlink(bs_unescape_string(directory), link) != 0 && errno != EEXIST)
        bs_set_error(error, "cannot create the link %s: %s", link, strerror(errno));
    return link;
}
