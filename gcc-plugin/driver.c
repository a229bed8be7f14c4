#include "driver.h"

#include "util/array.h"

#include "recorder/error_boundary.h"
#include "recorder/run_environment.h"
#include "util/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// The driver quotes each word as a shell would: 'a' 'it'\''s'. The words last as long as the
// process.
static char **split_arguments(const char *variable) {
    const char *quoted = getenv(variable);
    char **arguments = nullptr;
    char *out = bs_allocate(quoted ? strlen(quoted) + 1 : 1, 1);
    for (const char *at = quoted; at && (at = strchr(at, '\''));) {
        arrput(arguments, out);
        for (at++; *at && (*at != '\'' || bs_starts_with(at, "'\\''"));) {
            *out++ = *at;
            at += *at == '\'' ? strlen("'\\''") : 1;
        }
        out++;
        at += *at != '\0';
    }
    return arguments;
}

struct bs_driver bs_read_driver(void) {
    BS_ERROR_BOUNDARY((struct bs_driver){});
    struct bs_driver driver = {};
    char **arguments = split_arguments("COLLECT_GCC_OPTIONS");
    for (ptrdiff_t i = 0; i < arrlen(arguments); i++) {
        driver.stops_at_object |= strcmp(arguments[i], "-c") == 0;
        driver.stops_at_assembly |= strcmp(arguments[i], "-S") == 0;
        if (strcmp(arguments[i], "-o") == 0 && i + 1 < arrlen(arguments))
            driver.output = arguments[++i];
    }
    arrfree(arguments);
    return driver;
}

// The driver, with those of its options that reach the assembler.
static const char **build_assembler_command(void) {
    const char **command = nullptr;
    arrput(command, getenv("COLLECT_GCC"));
    char **arguments = split_arguments("COLLECT_GCC_OPTIONS");
    for (ptrdiff_t i = 0; i < arrlen(arguments); i++) {
        const bool has_value = bs_matches_any(arguments[i], "-B -I") && i + 1 < arrlen(arguments);
        if (has_value ||
            bs_matches_any(
                arguments[i],
                "-m* -g* -B?* -I?* --sysroot=* -specs=* -fdebug-prefix-map=* -ffile-prefix-map=*"))
            arrput(command, arguments[i]);
        if (has_value)
            arrput(command, arguments[++i]);
    }
    arrfree(arguments);
    arguments = split_arguments("COLLECT_AS_OPTIONS");
    bs_each (argument, arguments) {
        arrput(command, "-Xassembler");
        arrput(command, *argument);
    }
    arrfree(arguments);
    return command;
}

static bool run_quietly(const char *const *command) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    int status = -1;
    if (*command &&
        posix_spawnp(&child, *command, &actions, nullptr, (char *const *)command, environ) == 0)
        (void)TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

bs_string_id bs_assemble_preview(const char *assembly, struct bs_error *error) {
    const bs_string_id directory = bs_make_scratch_directory(error);
    if (!directory)
        return nullptr;
    const bs_string_id object = bs_format("%s/preview.o", directory);
    const char **command = build_assembler_command();
    const char *const rest[] = {
        "-c", "-x", "assembler", assembly, "-o", bs_unescape_string(object), nullptr};
    bs_each_fixed (argument, rest)
        arrput(command, *argument);
    // Under `run`, this assembler must not take the record that waits for the real one.
    unsetenv(BS_RUN_ROOT);
    const bool assembled = run_quietly(command);
    arrfree(command);
    if (!assembled) {
        bs_remove_scratch_directory(directory);
        bs_set_error(error, "cannot assemble a copy of the object to measure it");
        return nullptr;
    }
    return object;
}
