#include "model/probes.h"

#include "util/path.h"

#include <string.h>

// As conftest, conftest.c, conftest2.o and conftest-1a2b.o, but not conftest_utils.c.
static bool is_autoconf_probe(const char *file) {
    return bs_starts_with(file, "conftest") && strchr(".-0123456789", file[strlen("conftest")]);
}

bool bs_is_probe(bs_string_id path) {
    if (is_autoconf_probe(bs_path_get_file_name(path)) || strstr(path, "/meson-private/") ||
        strstr(path, "/.sconf_temp/"))
        return true;
    // CMake keeps real objects in CMakeFiles/TARGET.dir, and its probes in other directories there.
    const char *inside = strstr(path, "/CMakeFiles/");
    if (!inside)
        return false;
    inside += strlen("/CMakeFiles/");
    const char *end = strchr(inside, '/');
    const size_t suffix = strlen(".dir");
    return end && ((size_t)(end - inside) < suffix || strncmp(end - suffix, ".dir", suffix) != 0) &&
           !bs_starts_with(inside, "CMakeRelink");
}
