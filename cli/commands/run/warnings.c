#include "commands/run/warnings.h"

#include "commands/adapter/compiler.h"
#include "recorder/run_environment.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/file.h"
#include "util/hash_map.h"

static void add_warning(struct bs_report *report, bs_string_id reason, enum bs_step_kind kind) {
    bs_print_diagnostic("warning", "%s; %s", reason,
                        kind == BS_STEP_COMPILE && report->basic_units
                            ? "only time, memory and bytes were recorded"
                            : "that work was not recorded");
    arrput(report->unrecorded_steps,
           ((struct bs_unrecorded_step){
               .kind = kind, .reason = reason, .run = report->run, .start_us = BS_UNAVAILABLE}));
}

// gcc and g++ share one adapter. `remedied` holds the directories of the compilers so far.
static void print_remedy(bs_string_id command, struct bs_hash_map *remedied) {
    // The session is over, and the compiler's answers are no part of it.
    unsetenv(BS_RUN_RECORDS);
    struct bs_error error = {};
    const struct bs_compiler compiler = bs_identify_compiler(command, &error);
    if (!bs_has_error(&error) && bs_map_add(remedied, bs_pointer_key(compiler.program_directory)))
        bs_print_diagnostic("note", "to record %s in full: %s", compiler.title,
                            bs_describe_adapter_remedy(&compiler));
}

void bs_collect_warnings(bs_string_id file, struct bs_report *report, struct bs_error *error) {
    size_t length = 0;
    char *texts = bs_read_file(file, INT32_MAX, &length, error);
    if (!texts)
        return;
    struct bs_hash_map seen = {};
    BS_AUTO_ARRAY bs_string_id *commands = nullptr;
    for (const char *text = texts; text < texts + length; text += strlen(text) + 1) {
        const bs_string_id value = bs_intern(text + (*text != '\0'));
        if (!*text || !bs_map_add(&seen, bs_pointer_key(value)))
            continue;
        if (*text == BS_ADAPTER_REQUEST)
            arrput(commands, value);
        else
            add_warning(report, value, *text == BS_LINK_WARNING ? BS_STEP_LINK : BS_STEP_COMPILE);
    }
    bs_each (command, commands)
        print_remedy(*command, &seen);
    bs_map_free(&seen);
    free(texts);
}
