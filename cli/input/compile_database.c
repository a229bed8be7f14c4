#include "input/compile_database.h"

#include "input/text.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

#include <jansson.h>
#include <libiberty/libiberty.h>

static bs_string_id *list_arguments(const json_t *entry) {
    bs_string_id *arguments = nullptr;
    const json_t *list = json_object_get(entry, "arguments");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_string(json_array_get(list, i)))
            arrput(arguments, bs_intern(json_string_value(json_array_get(list, i))));
    const char *command = json_string_value(json_object_get(entry, "command"));
    char **words = !arguments && command ? buildargv(command) : nullptr;
    for (char **word = words; word && *word; word++)
        arrput(arguments, bs_intern(*word));
    freeargv(words);
    return arguments;
}

static bs_string_id resolve_path(bs_string_id directory, const char *path) {
    return bs_path_resolve(*path == '/' ? path : bs_format("%s/%s", directory, path));
}

static void split_arguments(struct bs_compile_command *command, const bs_string_id *arguments) {
    for (const bs_string_id *at = arguments; at < bs_end(arguments); at++) {
        const bool has_value = at + 1 < bs_end(arguments);
        if (bs_starts_with(*at, "-o") && ((*at)[2] || has_value))
            command->output = resolve_path(command->directory, (*at)[2] ? *at + 2 : *++at);
        else if (bs_matches_any(
                     *at, "-MF -MT -MQ -MJ -dumpdir -dumpbase -aux-info --serialize-diagnostics"))
            at += has_value;
        else if (**at != '-' && at != arguments &&
                 resolve_path(command->directory, *at) == command->source)
            command->source_argument = *at;
        else if (!bs_matches_any(*at,
                                 "-c -- -MD -MMD -MP -MF?* -MT?* -MQ?* -MJ?* -Wp,-MD,* -Wp,-MMD,* "
                                 "-Wp,-MT,* -fdeps-* -save-temps* --save-temps* "
                                 "-ftime-trace* -fdump-* -fopt-info* -fsave-optimization-record* "
                                 "-foptimization-record-file=* -Wa,-a* "
                                 "-fprofile-note=* -fdiagnostics-add-output=* "
                                 "-fplugin=*buildstats* -fplugin-arg-buildstats-*") &&
                 (command->options ||
                  !bs_matches_any(bs_path_get_file_name(*at), "ccache sccache distcc icecc")))
            arrput(command->options, *at);
    }
}

static bool add_command(struct bs_compile_command **commands, const json_t *entry,
                        struct bs_error *error) {
    const char *directory = json_string_value(json_object_get(entry, "directory"));
    const char *file = json_string_value(json_object_get(entry, "file"));
    const char *output = json_string_value(json_object_get(entry, "output"));
    BS_AUTO_ARRAY bs_string_id *arguments = list_arguments(entry);
    if (!directory || !file || !arguments)
        return bs_set_error(
            error, "entry %td lacks \"directory\", \"file\", or both \"command\" and \"arguments\"",
            arrlen(*commands) + 1);
    struct bs_compile_command command = {bs_resolve_directory(bs_intern(directory))};
    command.source = resolve_path(command.directory, bs_intern(file));
    command.output = output ? resolve_path(command.directory, bs_intern(output)) : nullptr;
    split_arguments(&command, arguments);
    arrput(*commands, command);
    return true;
}

struct bs_compile_command *bs_parse_compile_database(const char *text, size_t length,
                                                     struct bs_error *error) {
    json_error_t failure;
    json_t *entries = json_loadb(text, length, 0, &failure);
    if (!json_is_array(entries))
        bs_set_error(error, "%s",
                     entries ? "it is not an array of commands"
                             : bs_format("line %d: %s", failure.line, failure.text));
    struct bs_compile_command *commands = nullptr;
    for (size_t i = 0;
         i < json_array_size(entries) && add_command(&commands, json_array_get(entries, i), error);
         i++) {
    }
    json_decref(entries);
    return commands;
}

struct bs_compile_command *bs_read_compile_database(bs_string_id path, struct bs_error *error) {
    size_t length = 0;
    char *text = bs_read_file(path, INT32_MAX, &length, error);
    if (!text)
        return nullptr;
    struct bs_compile_command *commands = bs_decode_text(&text, &length, error)
                                              ? bs_parse_compile_database(text, length, error)
                                              : nullptr;
    if (bs_has_error(error))
        bs_prefix_error(error, "cannot read %s: ", path);
    free(text);
    return commands;
}

void bs_free_compile_commands(struct bs_compile_command *commands) {
    bs_each (command, commands)
        arrfree(command->options);
    arrfree(commands);
}
