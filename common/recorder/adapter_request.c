#include "recorder/adapter_request.h"

#include "recorder/error_boundary.h"
#include "recorder/run_environment.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// GCC's driver leaves its argv[0] for its children, and Clang is its own driver. The path is
// absolute, since the user's shell has another directory and may have another PATH.
static bool find_driver(char path[static PATH_MAX]) {
    const char *driver = getenv("COLLECT_GCC");
    if (!driver || strchr(driver, '/'))
        return realpath(driver ? driver : "/proc/self/exe", path);
    for (const char *at = getenv("PATH"); at && *at; at += strspn(at, ":")) {
        const int length = (int)strcspn(at, ":");
        if (snprintf(path, PATH_MAX, "%.*s/%s", length, at, driver) < PATH_MAX && *path == '/' &&
            access(path, X_OK) == 0)
            return true;
        at += length;
    }
    return false;
}

void bs_request_adapter(const char *format, ...) {
    char problem[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    char entry[1 + PATH_MAX] = {BS_ADAPTER_REQUEST};
    char *const driver = entry + 1;
    if (bs_is_recording_disabled())
        return;
    if (!find_driver(driver) || strchr(driver, '\''))
        bs_disable_recording("%s; see `buildstats doctor`", problem);
    else if (bs_leave_for_run(entry))
        bs_disable_recording("%s", problem);
    else
        bs_disable_recording("%s; run `buildstats adapter build '%s'`", problem, driver);
}
