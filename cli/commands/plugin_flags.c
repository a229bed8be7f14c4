// buildstats path and buildstats flags
#include "commands/commands.h"
#include "commands/install.h"
#include "commands/run/plain_path.h"
#include "input/inputs.h"
#include "recorder/settings.h"
#include "util/path.h"

#include <stdio.h>

static int run_path([[maybe_unused]] const struct bs_arguments *arguments) {
    struct bs_error error = {};
    const bs_string_id plugin = bs_get_plugin_path(&error);
    bs_exit_on_error(&error);
    puts(bs_unescape_string(plugin));
    return 0;
}

// The flags pass through shells and makefiles unquoted, so their paths must be plain.
static int run_flags(const struct bs_arguments *arguments) {
    const char *out = bs_get_option(arguments, "out");
    struct bs_error error = {};
    const bs_string_id plugin = bs_get_plugin_path(&error);
    if (out)
        bs_make_output_directory(bs_intern(out), &error);
    const bs_string_id records =
        out ? bs_get_plain_path(bs_path_join(bs_path_resolve(out), BS_RECORDS_DIRECTORY), &error)
            : nullptr;
    const bs_string_id modules = bs_get_plain_path(bs_path_get_directory(plugin), &error);
    const bool embeds = bs_get_option(arguments, "embed") || bs_read_settings(&error).embed;
    bs_exit_on_error(&error);
    printf("-fplugin=%s/%s", modules, bs_path_get_file_name(plugin));
    if (records)
        printf(" -fplugin-arg-buildstats-dir=%s", records);
    // A cache's key covers the flags, and not our variables.
    if (embeds)
        printf(" -fplugin-arg-buildstats-embed");
    putchar('\n');
    return 0;
}

const struct bs_command bs_path_command = {
    .name = "path",
    .operands = "",
    .summary = "Print the plugin's path, for -fplugin= with GCC or Clang.",
    .run = run_path,
};

const struct bs_command bs_flags_command = {
    .name = "flags",
    .operands = "",
    .summary = "Print the compiler flags that load the plugin, for CFLAGS.",
    .options =
        (const struct bs_option[]){
            {"out", "DIR", "keep the records under DIR, not beside the objects", 0},
            {"embed", nullptr, "also carry each record inside its object, for caches", 0},
            {},
        },
    .run = run_flags,
};
