// buildstats.so, the file that -fplugin names. It uses no compiler symbol, so it loads into any
// GCC or Clang, and it never fails their start.
#include "loader/host.h"
#include "loader/weak_dlfcn.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// The start of GCC's plugin_name_args, which has not changed since GCC 4.5.
struct gcc_plugin {
    const char *base_name;
    const char *full_name;
    int count;
    const char *const *arguments;
};

[[gnu::visibility("default")]] int plugin_is_GPL_compatible;
[[gnu::visibility("default")]] int plugin_init(const struct gcc_plugin *plugin,
                                               const void *version);

// The adapters lie beside this file, wherever the install has moved.
static const char *get_own_directory(void) {
    static char directory[PATH_MAX];
    Dl_info self;
    if (!*directory && dladdr(directory, &self) && realpath(self.dli_fname, directory))
        *strrchr(directory, '/') = '\0';
    return directory;
}

int plugin_init(const struct gcc_plugin *plugin, [[maybe_unused]] const void *version) {
    bs_load_into_gcc(get_own_directory(), true, plugin->count, plugin->arguments);
    return 0;
}

// Clang calls nothing in a plugin: it expects the plugin to register as it loads.
[[gnu::constructor]] static void start_in_clang(void) {
    bs_load_into_clang(get_own_directory(), true);
}
