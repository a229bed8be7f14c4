#include "commands/compare/candidate.h"

#include "commands/commands.h"
#include "input/inputs.h"
#include "input/runs.h"
#include "util/array.h"
#include "util/command.h"
#include "util/file.h"
#include "util/path.h"

#include <sys/stat.h>
#include <unistd.h>

// `adapter build` tests what it builds, and says what is missing.
static void require_adapter(const struct bs_candidate_toolchain *toolchain) {
    const bs_string_id self = bs_intern("/proc/self/exe");
    struct bs_error error = {};
    bs_run_program((bs_string_id[]){self, bs_intern("doctor"), toolchain->program, nullptr},
                   &error);
    if (!bs_has_error(&error))
        return;
    bs_print_diagnostic("compare", "building the adapter for %s", toolchain->program);
    error = (struct bs_error){};
    const bs_string_id output =
        bs_run_program((bs_string_id[]){self, bs_intern("adapter"), bs_intern("build"),
                                        toolchain->program, nullptr},
                       &error);
    if (bs_has_error(&error))
        bs_exit_with_error("the toolchain %s has no adapter, and none could be built: %s",
                           toolchain->label, output);
}

static struct bs_candidate create_variant(struct bs_candidate base, const char *variant,
                                          bool names_toolchain) {
    const size_t length =
        strspn(variant, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-._");
    if (!length || variant[length] != '=')
        bs_exit_with_error("--variant takes NAME=FLAGS, as lto=-flto, with a name of letters, "
                           "digits and \"+-._\"");
    const bs_string_id name = bs_intern_bytes(variant, length);
    base.variant_flags = bs_intern(variant + length + 1);
    base.toolchain.label =
        names_toolchain ? bs_format("%s (%s)", base.toolchain.label, name) : name;
    base.out = names_toolchain ? bs_format("%s-%s", base.out, name) : name;
    return base;
}

struct bs_candidate *bs_parse_candidates(const struct bs_arguments *arguments) {
    BS_AUTO_ARRAY const char **commands = bs_get_option_values(arguments, "toolchain");
    BS_AUTO_ARRAY const char **variants = bs_get_option_values(arguments, "variant");
    if (arrlen(commands) < 2 && !variants)
        bs_exit_with_error("compare needs --toolchain at least twice, or --variant");
    if (!commands)
        arrput(commands, getenv("CC") ? bs_escape_path(getenv("CC")) : "cc");
    if (arrlen(commands) == 1 && arrlen(variants) == 1)
        arrins(variants, 0, "default=");
    struct bs_candidate *candidates = nullptr;
    struct bs_hash_map programs = {};
    bs_each (command, commands) {
        struct bs_candidate base = {bs_identify_toolchain(*command)};
        base.out =
            bs_intern(bs_path_get_file_name(bs_intern_bytes(*command, strcspn(*command, " "))));
        if (bs_map_add(&programs, bs_pointer_key(base.toolchain.program)))
            require_adapter(&base.toolchain);
        if (!variants)
            arrput(candidates, base);
        bs_each (variant, variants)
            arrput(candidates, create_variant(base, *variant, arrlen(commands) > 1));
    }
    bs_map_free(&programs);
    const char *out = bs_get_option(arguments, "out");
    bs_each (candidate, candidates)
        candidate->out = bs_format("%s/%td-%s", out ? out : "buildstats-compare",
                                   candidate - candidates + 1, candidate->out);
    return candidates;
}

void bs_free_candidates(struct bs_candidate *candidates) {
    bs_each (candidate, candidates) {
        bs_free_reports(candidate->builds);
        bs_free_reports(candidate->runs);
        bs_free_unit_commands(candidate->commands);
    }
    arrfree(candidates);
}

static bs_string_id quote_words(const char *command) {
    BS_AUTO_ARRAY const char **words = bs_split_command(command);
    bs_string_id text = "";
    bs_each (word, words)
        text = bs_format("%s %s", text, bs_quote_for_shell(*word));
    return text;
}

// A project's own -O2 would override a flag in CC, so the script puts the variant's last. It has
// the driver's name, which build systems read.
static bs_string_id write_driver_script(bs_string_id path, bs_string_id command,
                                        bs_string_id flags) {
    struct bs_error error = {};
    bs_write_text_file(
        path, bs_format("#!/bin/sh\nexec%s \"$@\"%s\n", quote_words(command), quote_words(flags)),
        &error);
    bs_exit_on_error(&error);
    chmod(bs_unescape_string(path), S_IRWXU);
    return path;
}

void bs_select_candidate(const struct bs_candidate *candidate, bs_string_id directory) {
    const struct bs_candidate_toolchain *toolchain = &candidate->toolchain;
    const bs_string_id name = bs_intern(bs_path_get_file_name(toolchain->program));
    const bs_string_id flags = candidate->variant_flags;
    const bs_string_id cc =
        flags ? write_driver_script(bs_format("%s/c/%s", directory, name), toolchain->cc, flags)
              : toolchain->cc;
    const bs_string_id cxx =
        flags ? write_driver_script(bs_format("%s/c++/%s", directory, bs_get_cxx_driver(name)),
                                    toolchain->cxx, flags)
              : toolchain->cxx;
    if (setenv("CC", bs_unescape_string(cc), true) != 0 ||
        setenv("CXX", bs_unescape_string(cxx), true) != 0)
        bs_raise_out_of_memory();
}

static void delete_files(bs_string_id directory, const char *globs) {
    BS_AUTO_ARRAY bs_string_id *paths = bs_list_files(directory, globs);
    bs_each (path, paths)
        unlink(bs_unescape_string(*path));
}

void bs_save_run(struct bs_candidate *candidate, const struct bs_report *report) {
    const bs_string_id directory = bs_format("%s/" BS_RUNS_DIRECTORY, candidate->out);
    // Those of an earlier comparison.
    if (!candidate->runs) {
        delete_files(directory, BS_RUN_FILE_GLOB);
        delete_files(candidate->out, "reproducer.sh reproducer.i reproducer.ii");
        delete_files(bs_format("%s/baseline", candidate->out), "reproducer.i reproducer.ii");
    }
    const bs_string_id path =
        bs_format("%s/run-%04td.json", directory, arrlen(candidate->runs) + 1);
    struct bs_error error = {};
    bs_save_report(path, report, &error);
    bs_exit_on_error(&error);
    arrput(candidate->runs, bs_load_inputs((char *const *)&path, 1, &error));
    bs_exit_on_error(&error);
}
