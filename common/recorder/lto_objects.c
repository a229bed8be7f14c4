#include "recorder/lto_objects.h"

#include "recorder/error_boundary.h"
#include "recorder/run_environment.h"
#include "util/lto_object_names.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int create_copy(const char *name) {
    const char *records = getenv(BS_RUN_RECORDS);
    const char *run = getenv(BS_RUN_ID);
    const char *link = getenv(BS_RUN_LINK);
    char path[PATH_MAX];
    if (!records || !run || !link || bs_file_size_is_limited() ||
        snprintf(path, sizeof path, "%s/" BS_LTO_OBJECT_FORMAT "%s", records, run, link, name) >=
            (int)sizeof path)
        return -1;
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

void bs_save_lto_object(const char *name, const char *bytes, size_t length) {
    const int copy = length ? create_copy(name) : -1;
    if (copy < 0)
        return;
    for (ssize_t written = 0;
         length && (written = TEMP_FAILURE_RETRY(write(copy, bytes, length))) > 0;
         length -= (size_t)written)
        bytes += written;
    close(copy);
}
