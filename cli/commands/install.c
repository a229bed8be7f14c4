#include "commands/install.h"

#include "util/file.h"
#include "util/path.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

bs_string_id bs_get_modules_directory(struct bs_error *error) {
    char program[PATH_MAX] = {};
    const ssize_t length = readlink("/proc/self/exe", program, sizeof program - 1);
    if (length < 0)
        bs_set_error(error, "cannot find this program through /proc/self/exe: %s", strerror(errno));
    return bs_path_join(bs_path_get_directory(bs_escape_path(program)), BS_MODULES_FROM_PROGRAM);
}

bs_string_id bs_get_plugin_path(struct bs_error *error) {
    const bs_string_id plugin = bs_path_join(bs_get_modules_directory(error), "buildstats.so");
    if (!bs_is_file(plugin))
        bs_set_error(error, "%s is missing; install buildstats again", plugin);
    return plugin;
}
