#include "recorder/adapter_search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool bs_get_user_adapter_directory(char path[static PATH_MAX]) {
    static const char choices[][2][40] = {{BS_ADAPTERS_VARIABLE, ""},
                                          {"XDG_DATA_HOME", "/buildstats/adapters"},
                                          {"HOME", "/.local/share/buildstats/adapters"}};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        const char *value = getenv(choices[i][0]);
        // XDG has a relative path ignored, and the processes of a build change their directory.
        if (value && *value == '/')
            return snprintf(path, PATH_MAX, "%s%s", value, choices[i][1]) < PATH_MAX;
    }
    return false;
}

static bool find_user_adapter(const char *name, char path[static PATH_MAX]) {
    char directory[PATH_MAX];
    char program[PATH_MAX];
    if (!bs_get_user_adapter_directory(directory) || access(directory, F_OK) != 0)
        return false;
    const ssize_t length = readlink("/proc/self/exe", program, sizeof program);
    char *slash = length > 0 ? memrchr(program, '/', (size_t)length) : nullptr;
    if (!slash)
        return false;
    *slash = '\0';
    return snprintf(path, PATH_MAX, BS_USER_ADAPTER_FORMAT, directory, program, name) < PATH_MAX &&
           access(path, F_OK) == 0;
}

bool bs_find_adapter(const char *modules, const char *name, char path[static PATH_MAX]) {
    return find_user_adapter(name, path) ||
           (snprintf(path, PATH_MAX, "%s/%s.so", modules, name) < PATH_MAX &&
            access(path, F_OK) == 0);
}
