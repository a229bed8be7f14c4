#include "recorder/flags.h"

#include "recorder/error_boundary.h"
#include "recorder/remote_compile.h"
#include "util/array.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool bs_is_recordable_flag(const char *flag) {
    if (flag[0] != '-' || !flag[1] || !strchr("Ofmgs", flag[1]) ||
        (flag[1] == 's' && !bs_starts_with(flag, "-std=")))
        return false;
    // Values are kept only for flags known to take a word from a fixed list, or a number.
    const bool safe_value =
        !strchr(flag, '=') ||
        bs_matches_any(flag, "-std=* -march=* -mtune=* -mcpu=* -mabi=* -mfpmath=* -mcmodel=* "
                             "-mframe-pointer=* -gz=* -fsanitize=* "
                             "-fsanitize-trap=* -fvisibility=* -flto=* -fcf-protection=* "
                             "-ffp-contract=* -ftrivial-auto-var-init=* -fcheck=*");
    return safe_value &&
           !bs_matches_any(flag, "-fplugin* -f*diagnostics* -main-file-name "
                                 "-fpreprocessed -mllvm -mrelocation-model -fskip-odr*");
}

void bs_note_flag(struct bs_toolchain *toolchain, const char *flag) {
    BS_ERROR_BOUNDARY();
    if (!bs_is_recordable_flag(flag))
        return;
    toolchain->flags =
        toolchain->flags ? bs_format("%s %s", toolchain->flags, flag) : bs_intern(flag);
}

// Returns an array of the process's arguments, each with a NUL after it, or null on an error.
static char *read_command_line(pid_t process) {
    enum { CHUNK_SIZE = 4096 };
    char path[sizeof "/proc/-2147483648/cmdline"];
    (void)snprintf(path, sizeof path, "/proc/%d/cmdline", process);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return nullptr;
    char *bytes = nullptr;
    ssize_t count = CHUNK_SIZE;
    while (count == CHUNK_SIZE) {
        char *chunk = arraddnptr(bytes, CHUNK_SIZE);
        count = TEMP_FAILURE_RETRY(read(descriptor, chunk, CHUNK_SIZE));
        arrsetlen(bytes, count < 0 ? 0 : (size_t)(chunk - bytes + count));
    }
    close(descriptor);
    if (!arrlen(bytes) || arrlast(bytes))
        arrfree(bytes);
    return bytes;
}

// Appends to an array of characters that has spaces between its flags and no final NUL.
static void append_flag(char **list, const char *flag) {
    if (arrlen(*list))
        arrput(*list, ' ');
    const size_t length = strlen(flag);
    memcpy(arraddnptr(*list, length), flag, length); // NOLINT(bugprone-not-null-terminated-result)
}

static bs_string_id intern_flag_list(const char *list) {
    return list ? bs_intern_bytes(list, arrlenu(list)) : nullptr;
}

static bool contains_flag(const char *const *flags, const char *flag) {
    bs_each (other, flags)
        if (strcmp(*other, flag) == 0)
            return true;
    return false;
}

void bs_note_given_flags(struct bs_toolchain *toolchain, bool is_driver) {
    BS_ERROR_BOUNDARY();
    BS_AUTO_ARRAY char *command_line =
        bs_is_remote_compile() ? nullptr : read_command_line(is_driver ? getpid() : getppid());
    if (!command_line)
        return;
    BS_AUTO_ARRAY const char **given_flags = nullptr;
    for (const char *argument = command_line; argument != bs_end(command_line);
         argument += strlen(argument) + 1) {
        if (*argument == '@')
            return;
        if (bs_is_recordable_flag(argument))
            arrput(given_flags, argument);
    }
    BS_AUTO_ARRAY const char **flags = nullptr;
    char *text = bs_check_allocation(strdup(toolchain->flags ? toolchain->flags : ""));
    for (char *rest = *text ? text : nullptr; rest;)
        arrput(flags, strsep(&rest, " "));
    BS_AUTO_ARRAY char *ordered_list = nullptr;
    BS_AUTO_ARRAY char *driver_list = nullptr;
    toolchain->given_flag_count = 0;
    bs_each (flag, given_flags) {
        const bool is_passed_on = contains_flag(flags, *flag);
        append_flag(is_passed_on ? &ordered_list : &driver_list, *flag);
        toolchain->given_flag_count += is_passed_on;
    }
    bs_each (flag, flags)
        if (!contains_flag(given_flags, *flag))
            append_flag(&ordered_list, *flag);
    free(text);
    toolchain->flags = intern_flag_list(ordered_list);
    toolchain->driver_flags = intern_flag_list(driver_list);
}
