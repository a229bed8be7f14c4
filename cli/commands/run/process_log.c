#include "commands/run/process_log.h"

#include "input/steps/steps.h"
#include "recorder/process_log.h"
#include "recorder/records.h"
#include "recorder/run_environment.h"
#include "util/array.h"
#include "util/bytes.h"
#include "util/log.h"
#include "util/path.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

void bs_start_process_log(const char *program, int64_t start_us) {
    const char *texts[BS_TEXT_COUNT] = {[BS_TEXT_DIRECTORY] = getenv(BS_RUN_ROOT),
                                        [BS_TEXT_PROGRAM] = bs_path_get_file_name(program)};
    struct bs_event event = {
        .magic = BS_EVENT_MAGIC, .kind = BS_EVENT_RUN, .pid = getpid(), .time_us = start_us};
    BS_AUTO_ARRAY uint8_t *bytes = nullptr;
    bs_put_bytes(&bytes, &event, sizeof event);
    bs_each_fixed (text, texts) {
        bs_put_bytes(&bytes, *text ? *text : "", *text ? strnlen(*text, PATH_MAX) : 0);
        arrput(bytes, '\0');
    }
    event.length = (uint16_t)arrlen(bytes);
    memcpy(bytes, &event, sizeof event);
    const bs_string_id path =
        bs_get_process_log_path(bs_run_records(), bs_intern(getenv(BS_RUN_ID)));
    const int file = open(bs_unescape_string(path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return;
    if (!bs_fits_file_size_limit(file, arrlenu(bytes)) ||
        write(file, bytes, arrlenu(bytes)) != arrlen(bytes))
        unlink(bs_unescape_string(path));
    close(file);
}
