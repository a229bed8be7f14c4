#include "recorder/remote_compile.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The daemon sets no variable of its own. It is known by its PATH, and by a root that has no /proc
// and no shell.
bool bs_is_remote_compile(void) {
    const char *path = getenv("PATH");
    return path && strcmp(path, "/usr/bin") == 0 && access("/proc/self", F_OK) != 0 &&
           access("/bin/sh", F_OK) != 0;
}
