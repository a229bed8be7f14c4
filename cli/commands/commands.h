// The subcommands, and the parsing of their arguments.
#pragma once

#include "util/diagnostic.h"
#include "util/string_id.h"

#include <stddef.h>

enum { BS_EXIT_BROKEN_LIMIT = 1 };

struct bs_option {
    const char *name;
    const char *value; // its placeholder in the help, or null for a switch
    const char *help;
    char letter;
};

struct bs_arguments {
    bool is_help_requested;
    struct bs_parsed_option {
        const char *name;
        const char *value;
    } *options;
    char **operands; // ends with a null; escaped (bs_escape_path), unless they are a command to run
    int operand_count;
};

struct bs_command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *details;             // more help, or null
    const struct bs_option *options; // ends with one that has no name; may be null
    bool wraps_command;              // options end at the first operand
    int (*run)(const struct bs_arguments *arguments);
};

extern const struct bs_command bs_run_command, bs_report_command, bs_export_command,
    bs_diff_command, bs_check_command, bs_compare_command, bs_trend_command, bs_upload_command,
    bs_flags_command, bs_path_command, bs_doctor_command, bs_adapter_command, bs_why_command,
    bs_optimize_command, bs_history_command;

// In the order of the help. It ends with a null.
extern const struct bs_command *const bs_commands[];

struct bs_arguments bs_parse_arguments(const struct bs_command *command, int argc, char **argv);
void bs_print_help(const struct bs_command *command);

// The option's last value, "" for a switch that is on, or null.
const char *bs_get_option(const struct bs_arguments *arguments, const char *name);

// Each value of a repeatable option, as an array.
const char **bs_get_option_values(const struct bs_arguments *arguments, const char *name);

// A whole number from 0 up. Exits on anything else.
ptrdiff_t bs_count_option(const struct bs_arguments *arguments, const char *name,
                          ptrdiff_t otherwise);
