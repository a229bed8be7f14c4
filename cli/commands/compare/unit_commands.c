#include "commands/compare/unit_commands.h"

#include "model/merge.h"
#include "recorder/run_environment.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

#include <fcntl.h>
#include <unistd.h>

struct command_finder {
    const struct bs_report *report;
    bs_string_id old_path;
    bs_string_id new_path;
    struct bs_unit_command *commands;
    struct bs_hash_map
        unit_indexes; // by the absolute path of an object, and of a source that has one unit
};

static const char *relocate_text(const struct command_finder *finder, const char *text) {
    const char *old_path = bs_unescape_string(finder->old_path);
    char *copy = bs_check_allocation(strdup(text));
    for (char *at = copy; (at = strstr(at, old_path)); at++)
        memcpy(
            at, bs_unescape_string(finder->new_path),
            strlen(old_path)); // NOLINT(bugprone-not-null-terminated-result): it is in the middle
    const char *relocated = bs_unescape_string(bs_escape_path(copy));
    free(copy);
    return relocated;
}

static ptrdiff_t find_unit(const struct command_finder *finder, const char *directory,
                           const char *path) {
    const ptrdiff_t index =
        bs_map_find(&finder->unit_indexes,
                    bs_pointer_key(bs_path_join(bs_escape_path(directory), bs_escape_path(path))));
    return index < arrlen(finder->commands) ? index : -1;
}

static bool takes_value(const char *option) {
    return bs_matches_any(option,
                          "-[oDUILlTuxzBe] -M[FTQJ] -include -imacros -include-pch -isystem "
                          "-iquote -idirafter -isysroot -X* -mllvm -target --param");
}

// It would write into the build tree, or only concerns a link.
static bool is_dropped(const char *option) {
    return bs_matches_any(option,
                          "-c -o* -MD -MMD -MP -M[FTQJ]* -Wp,-M* -save-temps* -[lLTz]* -Wl,* "
                          "-Xlinker -shared -static -rdynamic -pie -no-pie -fuse-ld=*");
}

// `texts` is an array, as BS_RUN_COMMANDS describes it.
static struct bs_unit_command build_command(const struct command_finder *finder,
                                            const char *const *texts, ptrdiff_t end,
                                            ptrdiff_t source_index) {
    struct bs_unit_command command = {relocate_text(finder, texts[0]),
                                      relocate_text(finder, texts[1])};
    arrput(command.arguments, relocate_text(finder, texts[3]));
    for (ptrdiff_t i = 4; i < end; i++) {
        const bool is_kept =
            *texts[i] == '-' ? !is_dropped(texts[i]) : *texts[i] == '@' || i == source_index;
        const ptrdiff_t last = i + (takes_value(texts[i]) && i + 1 < end);
        for (; i <= last; i++)
            if (is_kept)
                arrput(command.arguments, relocate_text(finder, texts[i]));
        i = last;
    }
    for (ptrdiff_t i = end; i < arrlen(texts); i++)
        if (!bs_starts_with(texts[i], "BUILDSTATS_RUN_") ||
            bs_matches_any(texts[i], BS_RUN_MODULES "=* " BS_RUN_ROOT "=*"))
            arrput(command.environment, relocate_text(finder, texts[i]));
    return command;
}

static void add_command(struct command_finder *finder, const char *const *texts) {
    const ptrdiff_t end = arrlen(texts) > 3 ? 3 + strtol(texts[2], nullptr, 10) : PTRDIFF_MAX;
    ptrdiff_t output_unit = -1;
    BS_AUTO_ARRAY ptrdiff_t *operands = nullptr;
    for (ptrdiff_t i = 4; i < end && end <= arrlen(texts); i++) {
        // A module's interface is an output that the next compile reads.
        if (bs_matches_any(texts[i], "-E -M -MM -S -fsyntax-only -fmodules* -fmodule-*"))
            return;
        if (bs_starts_with(texts[i], "-o") && (texts[i][2] || i + 1 < end))
            output_unit = find_unit(finder, texts[0], texts[i][2] ? texts[i] + 2 : texts[i + 1]);
        if (!strchr("-@", *texts[i]))
            arrput(operands, i);
        i += takes_value(texts[i]);
    }
    bs_each (operand, operands) {
        const bool is_only_source = output_unit >= 0 && arrlen(operands) == 1;
        const ptrdiff_t unit =
            is_only_source ? output_unit : find_unit(finder, texts[0], texts[*operand]);
        // A link names a unit's object. A launcher comes before the driver that it starts.
        if (unit < 0 ||
            strcmp(bs_path_get_file_name(bs_unescape_string(finder->report->units[unit].source)),
                   bs_path_get_file_name(texts[*operand])) != 0)
            continue;
        arrfree(finder->commands[unit].arguments);
        arrfree(finder->commands[unit].environment);
        finder->commands[unit] = build_command(finder, texts, end, *operand);
    }
}

struct bs_unit_command *bs_find_unit_commands(const struct bs_report *report,
                                              bs_string_id directory, bs_string_id old_path,
                                              bs_string_id new_path) {
    struct command_finder finder = {report, old_path, new_path};
    bs_each (unit, report->units) {
        const ptrdiff_t index = unit - report->units;
        arrput(finder.commands, (struct bs_unit_command){});
        if (unit->role > BS_ROLE_LTO_OBJECT)
            continue;
        bs_map_set(&finder.unit_indexes,
                   bs_pointer_key(bs_report_locate(report, unit->object.path)), index);
        const uint64_t source_key = bs_pointer_key(bs_report_locate(report, unit->source));
        if (bs_map_get_or_insert(&finder.unit_indexes, source_key, index) != index)
            bs_map_set(&finder.unit_indexes, source_key, PTRDIFF_MAX);
    }
    BS_AUTO_ARRAY bs_string_id *paths = bs_list_sorted_files(directory, "[0-9]*");
    bs_each (path, paths) {
        size_t length = 0;
        char *bytes = bs_read_file(*path, INT32_MAX, &length, &(struct bs_error){});
        BS_AUTO_ARRAY const char **texts = nullptr;
        for (const char *at = bytes; bytes && at < bytes + length; at += strlen(at) + 1)
            arrput(texts, at);
        add_command(&finder, texts);
        free(bytes);
    }
    bs_map_free(&finder.unit_indexes);
    return finder.commands;
}

void bs_free_unit_commands(struct bs_unit_command *commands) {
    bs_each (command, commands) {
        arrfree(command->arguments);
        arrfree(command->environment);
    }
    arrfree(commands);
}

void bs_exec_compile(const struct bs_unit_command *command, const char *mode, bs_string_id output,
                     bs_string_id records) {
    const char **arguments = command->arguments;
    const char *const suffix[] = {mode, "-o", bs_unescape_string(output), nullptr};
    bs_each_fixed (argument, suffix)
        arrput(arguments, *argument);
    const char **environment = command->environment;
    if (records)
        arrput(environment, bs_unescape_string(bs_format(BS_RUN_RECORDS "=%s", records)));
    arrput(environment, nullptr);
    // The build's log has its diagnostics already.
    const int null_device = open("/dev/null", O_RDWR);
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        dup2(null_device, stream);
    if (chdir(command->directory) == 0)
        execve(command->program, (char *const *)arguments, (char *const *)environment);
    _exit(1);
}
