#include "commands/commands.h"

#include "util/array.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>

// getopt_long returns this plus an option's position for those that have no letter.
enum { FIRST_UNLETTERED = 256 };

static int get_code(const struct bs_command *command, const struct bs_option *option) {
    return option->letter ? option->letter : FIRST_UNLETTERED + (int)(option - command->options);
}

// An empty path is usually a variable that is not set.
static void add_option(struct bs_arguments *arguments, const struct bs_option *option,
                       const char *value) {
    if (option->value && !*value && bs_matches_any(option->value, "DIR* FILE* OLD"))
        bs_exit_with_error("--%s needs a path, and its value is empty", option->name);
    arrput(arguments->options,
           ((struct bs_parsed_option){option->name, option->value ? bs_escape_path(value) : ""}));
}

struct bs_arguments bs_parse_arguments(const struct bs_command *command, int argc, char **argv) {
    struct option *table = nullptr;
    bs_string_id letters = command->wraps_command ? "+:h" : ":h";
    for (const struct bs_option *option = command->options; option && option->name; option++) {
        arrput(table,
               ((struct option){option->name, option->value ? required_argument : no_argument,
                                nullptr, get_code(command, option)}));
        if (option->letter)
            letters = bs_format("%s%c%s", letters, option->letter, option->value ? ":" : "");
    }
    arrput(table, ((struct option){"help", no_argument, nullptr, 'h'}));
    arrput(table, (struct option){});
    struct bs_arguments arguments = {};
    for (int code = 0; (code = getopt_long(argc, argv, letters, table, nullptr)) != -1;) {
        if (code == ':')
            bs_exit_with_error("%s needs a value", argv[optind - 1]);
        if (code == '?')
            bs_exit_with_error("%s has no option %s; see `buildstats %s --help`", command->name,
                               optopt && optopt < FIRST_UNLETTERED ? bs_format("-%c", optopt)
                                                                   : argv[optind - 1],
                               command->name);
        arguments.is_help_requested |= code == 'h';
        for (const struct bs_option *option = command->options; option && option->name; option++)
            if (code == get_code(command, option))
                add_option(&arguments, option, optarg);
    }
    arrfree(table);
    arguments.operands = argv + optind;
    arguments.operand_count = argc - optind;
    if (!arguments.is_help_requested && *command->operands != '[' &&
        (arguments.operand_count > 0) != (*command->operands != '\0'))
        bs_exit_with_error("usage: buildstats %s %s%s", command->name,
                           command->options ? "[OPTION...] " : "", command->operands);
    for (int i = 0; !command->wraps_command && i < arguments.operand_count; i++) {
        if (!*arguments.operands[i])
            bs_exit_with_error("operand %d of %s is empty", i + 1, command->name);
        arguments.operands[i] = (char *)bs_escape_path(arguments.operands[i]);
    }
    return arguments;
}

void bs_print_help(const struct bs_command *command) {
    printf("Usage: buildstats %s %s%s\n\n%s\n", command->name,
           command->options ? "[OPTION...] " : "", command->operands, command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    for (const struct bs_option *option = command->options; option && option->name; option++) {
        const bs_string_id letter = option->letter ? bs_format("-%c, ", option->letter) : "";
        printf("%s  %-26s %s\n", option == command->options ? "\n" : "",
               bs_format("%s--%s %s", letter, option->name, option->value ? option->value : ""),
               option->help);
    }
}

const char **bs_get_option_values(const struct bs_arguments *arguments, const char *name) {
    const char **values = nullptr;
    bs_each (parsed, arguments->options)
        if (strcmp(parsed->name, name) == 0)
            arrput(values, parsed->value);
    return values;
}

const char *bs_get_option(const struct bs_arguments *arguments, const char *name) {
    const char **values = bs_get_option_values(arguments, name);
    const char *last = arrlen(values) ? arrlast(values) : nullptr;
    arrfree(values);
    return last;
}

ptrdiff_t bs_count_option(const struct bs_arguments *arguments, const char *name,
                          ptrdiff_t otherwise) {
    const char *text = bs_get_option(arguments, name);
    if (!text)
        return otherwise;
    char *end = nullptr;
    const long count = strtol(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || count > INT32_MAX)
        bs_exit_with_error("--%s takes a whole number, not \"%s\"", name, text);
    return count;
}
