// Apart from usage.c, since the preload library links it.
#include "recorder/usage.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int64_t bs_read_peak_rss_bytes(void) {
    char status[4096] = {};
    const int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return BS_UNAVAILABLE;
    const char *line =
        read(file, status, sizeof status - 1) > 0 ? strstr(status, "\nVmHWM:") : nullptr;
    close(file);
    return line ? strtol(line + strlen("\nVmHWM:"), nullptr, 10) * 1024 : BS_UNAVAILABLE;
}
