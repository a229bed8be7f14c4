#include "util/command.h"

#include "util/array.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

// The standard streams are files in memory, so that neither process can block the other.
enum { STREAM_COUNT = 3 };

// Returns an errno value.
static int spawn_and_wait(const bs_string_id *arguments, const int streams[static STREAM_COUNT],
                          int *status) {
    BS_AUTO_ARRAY const char **argv = nullptr;
    for (const bs_string_id *argument = arguments; *argument; argument++)
        arrput(argv, bs_unescape_string(*argument));
    arrput(argv, nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = 0;
    for (int stream = 0; stream < STREAM_COUNT && !error; stream++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    pid_t child = 0;
    error = error ? error
                  : posix_spawnp(&child, *argv, &actions, nullptr, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (!error)
        (void)TEMP_FAILURE_RETRY(waitpid(child, status, 0));
    return error;
}

// Returns an array with a NUL after its end.
static char *read_stream(int stream) {
    const off_t length = MAX(lseek(stream, 0, SEEK_END), 0);
    char *bytes = nullptr;
    arrsetlen(bytes, (size_t)length + 1);
    ssize_t total = 0;
    for (ssize_t count = 1; count > 0 && total < length; total += MAX(count, 0))
        count = pread(stream, bytes + total, (size_t)(length - total), total);
    arrsetlen(bytes, (size_t)total);
    bytes[total] = '\0';
    return bytes;
}

static bs_string_id intern_output(const char *bytes) {
    return bs_intern_bytes(bytes, arrlenu(bytes) - (arrlen(bytes) && arrlast(bytes) == '\n'));
}

// `output` is null if the program cannot be started.
static struct bs_process_result run_process(const bs_string_id *arguments, const char *input,
                                            size_t input_length, bool joins_streams) {
    int streams[STREAM_COUNT];
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        streams[stream] = stream == STDERR_FILENO && joins_streams
                              ? fcntl(streams[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0)
                              : memfd_create("stream", MFD_CLOEXEC);
    int status = 0;
    const int error = pwrite(streams[STDIN_FILENO], input, input_length, 0) == (ssize_t)input_length
                          ? spawn_and_wait(arguments, streams, &status)
                          : errno;
    BS_AUTO_ARRAY char *messages = read_stream(streams[STDERR_FILENO]);
    const struct bs_process_result result = {
        error ? nullptr : read_stream(streams[STDOUT_FILENO]),
        error ? bs_format("cannot run %s: %s", *arguments, strerror(error))
              : intern_output(messages),
        !error && !status};
    bs_each_fixed (stream, streams)
        close(*stream);
    return result;
}

struct bs_process_result bs_run_process(const bs_string_id *arguments, const char *input,
                                        size_t input_length) {
    return run_process(arguments, input ? input : "", input_length, false);
}

bs_string_id bs_run_program(const bs_string_id *arguments, struct bs_error *error) {
    struct bs_process_result result = run_process(arguments, "", 0, true);
    const bool has_started = result.output;
    arrfree(result.output);
    if (!has_started)
        bs_set_error(error, "%s", result.messages);
    else if (!result.has_succeeded)
        bs_set_error(error, "%s failed: %s", *arguments, result.messages);
    return has_started ? result.messages : nullptr;
}

bs_string_id bs_quote_for_shell(bs_string_id text) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:@_";
    if (*text && !text[strspn(text, plain)])
        return text;
    BS_AUTO_ARRAY char *quoted = nullptr;
    for (const char *at = text; *at; at++) {
        const size_t length = *at == '\'' ? strlen("'\\''") : 1;
        memcpy(arraddnptr(quoted, length), *at == '\'' ? "'\\''" : at, length);
    }
    return bs_format("'%.*s'", (int)arrlen(quoted), quoted ? quoted : "");
}
