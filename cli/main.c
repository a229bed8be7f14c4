// The buildstats command: picks the subcommand.
#include "commands/commands.h"
#include "history/git_inputs.h"
#include "util/array.h"
#include "util/file.h"
#include "util/parallel.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void print_usage(FILE *out) {
    (void)fputs("Usage: buildstats COMMAND [ARGUMENT...]\n\nExplains where a C or C++ build's time "
                "and bytes go.\n\n",
                out);
    for (const struct bs_command *const *command = bs_commands; *command; command++)
        (void)fprintf(out, "  %-9s%s\n", (*command)->name, (*command)->summary);
    (void)fputs("\n`buildstats COMMAND --help` tells more. The exit status is 1 for a broken "
                "limit, and 2 for bad\nusage or input.\n",
                out);
}

static int dispatch_command(int argc, char **argv) {
    const bool is_help_requested = argc > 1 && bs_matches_any(argv[1], "help --help -h");
    if (argc < 2 || (is_help_requested && argc == 2)) {
        print_usage(is_help_requested ? stdout : stderr);
        return is_help_requested ? 0 : BS_EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("buildstats " BS_VERSION);
        return 0;
    }
    const char *name = argv[is_help_requested ? 2 : 1];
    for (const struct bs_command *const *command = bs_commands; *command; command++) {
        if (strcmp((*command)->name, name) != 0)
            continue;
        struct bs_arguments arguments = is_help_requested
                                            ? (struct bs_arguments){.is_help_requested = true}
                                            : bs_parse_arguments(*command, argc - 1, argv + 1);
        // A command that runs a build reads its own working files, and replaces them.
        if (!(*command)->wraps_command)
            bs_protect_input_files();
        bs_select_config(bs_get_option(&arguments, "config"));
        if (arguments.is_help_requested)
            bs_print_help(*command);
        const int status = arguments.is_help_requested ? 0 : (*command)->run(&arguments);
        arrfree(arguments.options);
        return status;
    }
    bs_exit_with_error("there is no command \"%s\"; see `buildstats --help`", name);
}

int main(int argc, char **argv) {
    bs_enable_threads();
    const int status = dispatch_command(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        bs_exit_with_error("cannot write to standard output: %s", strerror(errno));
    return status;
}
