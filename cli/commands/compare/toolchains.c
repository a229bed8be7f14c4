#include "commands/compare/toolchains.h"

#include "recorder/flags.h"
#include "util/array.h"
#include "util/command.h"
#include "util/diagnostic.h"
#include "util/file.h"
#include "util/path.h"

#include <string.h>

const char **bs_split_command(const char *command) {
    const char **arguments = nullptr;
    if (bs_is_file(bs_intern(command))) {
        arrput(arguments, bs_intern(command));
        return arguments;
    }
    for (const char *at = command; *(at += strspn(at, " \t")); at += strcspn(at, " \t"))
        arrput(arguments, bs_intern_bytes(at, strcspn(at, " \t")));
    return arguments;
}

bs_string_id bs_get_cxx_driver(bs_string_id argument) {
    static const char *const drivers[][2] = {{"clang", "clang++"}, {"gcc", "g++"}, {"cc", "c++"}};
    const char *file = bs_path_get_file_name(argument);
    bs_each_fixed (driver, drivers) {
        const char *found = strstr(file, (*driver)[0]);
        const char *rest = found ? found + strlen((*driver)[0]) : nullptr;
        if (found && (found == file || found[-1] == '-') && (!*rest || *rest == '-'))
            return bs_format("%.*s%s%s", (int)(found - argument), argument, (*driver)[1], rest);
    }
    return argument;
}

static bs_string_id get_cxx_command(const char **arguments) {
    bs_string_id command = nullptr;
    bool in_flags = false;
    bs_each (argument, arguments) {
        in_flags |= **argument == '-';
        const bs_string_id own = in_flags ? *argument : bs_get_cxx_driver(*argument);
        command = command ? bs_format("%s %s", command, own) : own;
    }
    return command;
}

// A flag that a record would not keep, such as a -D option, is shown as "...".
static bs_string_id format_label(const char **arguments) {
    bs_string_id label = *arguments;
    bool has_flags = false;
    for (ptrdiff_t i = 1; i < arrlen(arguments); i++) {
        has_flags |= *arguments[i] == '-';
        const bool is_shown =
            has_flags ? bs_is_recordable_flag(arguments[i]) : !strchr(arguments[i], '=');
        if (is_shown || !bs_ends_with(label, " ..."))
            label = bs_format("%s %s", label, is_shown ? arguments[i] : "...");
    }
    return label;
}

struct macros {
    long gcc[3];
    long clang[3];
};

static void read_macro(struct macros *macros, const char *line) {
    static const char *const names[] = {
        "#define __GNUC__ ",        "#define __GNUC_MINOR__ ",  "#define __GNUC_PATCHLEVEL__ ",
        "#define __clang_major__ ", "#define __clang_minor__ ", "#define __clang_patchlevel__ "};
    bs_each_fixed (name, names) {
        const ptrdiff_t position = name - names;
        if (bs_starts_with(line, *name))
            (position < 3 ? macros->gcc : macros->clang)[position % 3] =
                strtol(line + strlen(*name), nullptr, 10);
    }
}

static struct macros read_predefined_macros(bs_string_id label, const char **arguments) {
    static const char *const query[] = {"-dM", "-E", "-x", "c", "/dev/null", nullptr};
    BS_AUTO_ARRAY bs_string_id *argv = nullptr;
    bs_each (argument, arguments)
        arrput(argv, *argument);
    bs_each_fixed (argument, query)
        arrput(argv, bs_intern(*argument));
    struct bs_error error = {};
    const char *line = bs_run_program(argv, &error);
    if (!line)
        bs_exit_with_error("the toolchain %s: %s", label, error.message);
    struct macros macros = {};
    for (; *line; line += strspn(line, "\n")) {
        read_macro(&macros, line);
        line += strcspn(line, "\n");
    }
    return macros;
}

struct bs_candidate_toolchain bs_identify_toolchain(const char *command) {
    const char **arguments = bs_split_command(command);
    if (!arguments)
        bs_exit_with_error("--toolchain needs a C compiler, as gcc-12");
    const bs_string_id label = format_label(arguments);
    const struct macros macros = read_predefined_macros(label, arguments);
    const long *version = *macros.clang ? macros.clang : macros.gcc;
    if (!*version)
        bs_exit_with_error("the toolchain %s is neither GCC nor Clang, or refuses its flags",
                           label);
    const char **program = arguments;
    while (program + 1 != bs_end(arguments) && *program[1] != '-')
        program++;
    const struct bs_candidate_toolchain candidate = {
        label,
        bs_intern(command),
        get_cxx_command(arguments),
        bs_intern(*macros.clang ? "Clang" : "GCC"),
        bs_format("%ld.%ld.%ld", version[0], version[1], version[2]),
        *program};
    arrfree(arguments);
    return candidate;
}
