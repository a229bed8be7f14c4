// Prints the reference of the commands, the man page and the completion for bash, from the tables
// that the program itself parses its arguments with.
#include "commands/commands.h"
#include "output/exports/formats.h"
#include "output/tables/tables.h"

#include <ctype.h>
#include <stdio.h>

#define each_command(command) \
    for (const struct bs_command *const *command = bs_commands; *(command); (command)++)
#define each_option(option, command)                                                      \
    for (const struct bs_option *option = (command)->options; (option) && (option)->name; \
         (option)++)

static const char *const variables[][2] = {
    {"BUILDSTATS_KEY", "A setting of the plugin: DIR, BUILD_OUTPUT, STATISTICS, JFR, SCHEMA, "
                       "THRESHOLD, EMBED or REDACT."},
    {"BUILDSTATS_ADAPTERS", "The directory of the adapters that you built."},
    {"BUILDSTATS_LOG",
     "A file to which each process of a build appends what was recorded, and why not."},
    {"BUILDSTATS_TOKEN", "The token that upload sends."},
    {"NO_COLOR", "Turns colour off."},
    {}};

static const char input_text[] =
    "An INPUT is an output directory, a build tree, a record, report or trace, an ELF file or "
    "static library, "
    "a file or directory of GraalVM's, or git:REV for a commit's saved report. Several merge.";
static const char status_text[] = "The exit status is 0 for success, 1 for a broken or unproven "
                                  "limit, and 2 for bad usage or input. "
                                  "run exits as its command did.";

// Puts `escape` before each of the `special` characters.
static void print_escaped(const char *text, const char *special, const char *escape) {
    for (; *text; text++)
        printf("%s%c", strchr(special, *text) ? escape : "", *text);
}

static bs_string_id format_usage(const struct bs_command *command) {
    return bs_format("buildstats %s%s%s%s", command->name, command->options ? " [OPTION...]" : "",
                     *command->operands ? " " : "", command->operands);
}

static bs_string_id format_option(const struct bs_option *option) {
    return bs_format("%s--%s%s%s", option->letter ? bs_format("-%c, ", option->letter) : "",
                     option->name, option->value ? " " : "", option->value ? option->value : "");
}

static void print_markdown(void) {
    printf("# Commands\n\n%s\n\n%s\n", input_text, status_text);
    each_command (command) {
        printf("\n## %s\n\n    %s\n\n%s\n", (*command)->name, format_usage(*command),
               (*command)->summary);
        if ((*command)->details) {
            putchar('\n');
            print_escaped((*command)->details, "<*", "\\");
            putchar('\n');
        }
        each_option (option, *command) {
            printf("%s| `",
                   option == (*command)->options ? "\n| Option | Meaning |\n|---|---|\n" : "");
            print_escaped(format_option(option), "|", "\\");
            printf("` | %s |\n", option->help);
        }
    }
    puts("\n## Environment\n\n| Variable | Meaning |\n|---|---|");
    for (size_t i = 0; *variables[i]; i++)
        printf("| `%s` | %s |\n", variables[i][0], variables[i][1]);
}

// A line that starts with a dot or an apostrophe would be a request.
static void print_roff(const char *request, const char *text) {
    printf("%s\\&", request);
    for (; *text; text++)
        printf("%s", *text == '-' ? "\\-" : *text == '\n' ? " " : bs_format("%c", *text));
    putchar('\n');
}

static void print_man_page(void) {
    puts(".TH BUILDSTATS 1 \"\" \"buildstats\" \"User Commands\"\n.ad l\n.SH NAME\nbuildstats \\- "
         "explain where a C or C++ build's time and bytes go");
    print_roff(".SH SYNOPSIS\n", "buildstats COMMAND [ARGUMENT...]");
    print_roff(".SH DESCRIPTION\n", input_text);
    puts(".SH COMMANDS");
    each_command (command) {
        print_roff(".SS ", format_usage(*command));
        print_roff("", (*command)->summary);
        if ((*command)->details)
            print_roff(".PP\n", (*command)->details);
        each_option (option, *command) {
            print_roff(".TP\n.B ", format_option(option));
            print_roff("", option->help);
        }
    }
    puts(".SH ENVIRONMENT");
    for (size_t i = 0; *variables[i]; i++) {
        print_roff(".TP\n.B ", variables[i][0]);
        print_roff("", variables[i][1]);
    }
    print_roff(".SH EXIT STATUS\n", status_text);
    print_roff(".SH SEE ALSO\n", "The manual in share/doc/buildstats.");
}

// The help of an option with choices lists them, as "text (the default), markdown or json". The
// operands of a command with actions have those in lower case.
static bs_string_id list_choices(const char *text) {
    bs_string_id choices = "";
    for (const char *at = strstr(text, ": ") ? strstr(text, ": ") + 1 : text; *at;
         at += strspn(at, " ,|")) {
        const bs_string_id word =
            bs_intern_bytes(at, *at == '(' ? strcspn(at, ")") + 1 : strcspn(at, " ,|"));
        if (islower((unsigned char)*word) && !strchr(word, ':') && strcmp(word, "or") != 0)
            choices = bs_format("%s %s", choices, word);
        at += strlen(word);
    }
    return choices;
}

static bs_string_id get_option_choices(const struct bs_option *option) {
    bs_string_id choices = "";
    for (const struct bs_table_kind *kind = bs_table_kinds;
         strcmp(option->name, "table") == 0 && kind->key; kind++)
        choices = bs_format("%s %s", choices, kind->key);
    if (strcmp(option->name, "schema") == 0)
        return " 0.9.0 0.9.1 0.9.2 0.9.3 0.9.4";
    return bs_matches_any(option->name, "format order to") ? list_choices(option->help) : choices;
}

static void print_cases(const struct bs_command *command) {
    bs_string_id options = "";
    each_option (option, command) {
        options = bs_format("%s --%s", options, option->name);
        if (*get_option_choices(option))
            printf("    '%s --%s '*) words='%s' ;;\n", command->name, option->name,
                   get_option_choices(option) + 1);
    }
    printf("    '%s '*' -'*) words='--help%s' ;;\n", command->name, options);
    bs_string_id actions = list_choices(command->operands);
    for (const struct bs_export_format *format = bs_export_formats;
         command == &bs_export_command && format->name; format++)
        actions = bs_format("%s %s", actions, format->name);
    if (*actions)
        printf("    '%s %s '*) words='%s' ;;\n", command->name, command->name, actions + 1);
}

static void print_completion(void) {
    puts("# shellcheck shell=bash\n# Completion for bash. tools/generate_manual.c writes it.\n\n"
         "_buildstats() {\n    local current=$2 previous=$3 words='' word\n"
         "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n        if [[ $word == -- ]]; "
         "then\n"
         "            [[ $previous != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "
         "\"$current\")\n            return 0\n        fi\n    done\n"
         "    case \"${COMP_WORDS[1]} $previous $current\" in");
    bs_string_id names = "";
    each_command (command) {
        names = bs_format("%s %s", names, (*command)->name);
        print_cases(*command);
    }
    printf("    esac\n    ((COMP_CWORD > 1)) || words='%s'\n"
           "    [[ -z $words ]] || mapfile -t COMPREPLY < <(compgen -W \"$words\" -- "
           "\"$current\")\n}\n\n"
           "complete -o default -F _buildstats buildstats\n",
           names + 1);
}

int main(int argc, char **argv) {
    const char *kind = argc == 2 ? argv[1] : "";
    if (strcmp(kind, "markdown") == 0) {
        print_markdown();
    } else if (strcmp(kind, "man") == 0) {
        print_man_page();
    } else if (strcmp(kind, "completion") == 0) {
        print_completion();
    } else {
        (void)fputs("Usage: generate_manual markdown|man|completion\n", stderr);
        return 2;
    }
    return 0;
}
