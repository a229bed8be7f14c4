#include "commands/run/icecream.h"

#include "commands/run/plain_path.h"
#include "util/path.h"

#include <glob.h>
#include <sys/stat.h>

static bool is_permitted_to_others(bs_string_id path, mode_t permission) {
    struct stat status;
    return stat(bs_unescape_string(path), &status) == 0 && (status.st_mode & permission);
}

// The daemon packs the files as a user of its own, with a script that quotes nothing.
static bool daemon_can_enter(bs_string_id directory) {
    for (bs_string_id step = directory; step[1]; step = bs_path_get_directory(step))
        if (!is_permitted_to_others(step, S_IXOTH))
            return false;
    return bs_is_plain_path(directory);
}

bs_string_id bs_list_icecream_files(bs_string_id modules) {
    glob_t adapters = {};
    bs_string_id list = nullptr;
    if (daemon_can_enter(modules) &&
        glob(bs_format("%s/{gcc,clang}-*.so", modules), GLOB_BRACE, nullptr, &adapters) == 0) {
        for (size_t i = 0; i < adapters.gl_pathc; i++) {
            const bs_string_id adapter = bs_intern(adapters.gl_pathv[i]);
            if (is_permitted_to_others(adapter, S_IROTH))
                list = list ? bs_format("%s:%s", list, adapter) : adapter;
        }
    }
    globfree(&adapters);
    return list;
}
