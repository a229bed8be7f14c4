// buildstats doctor: records a tiny program with each compiler, and says what came of it.
#include "commands/adapter/compiler.h"
#include "commands/adapter/installed.h"
#include "commands/adapter/sample.h"
#include "commands/commands.h"
#include "commands/install.h"
#include "output/views/page.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"
#include "util/scratch.h"

// A name with a target in it is left out if it is only a second name of a compiler.
static bs_string_id *find_compilers_on_path(void) {
    static const char *const patterns[] = {"cc gcc gcc-[0-9]* clang clang-[0-9]*",
                                           "*-*-gcc *-*-gcc-[0-9]* avr-gcc"};
    bs_string_id *compilers = nullptr;
    struct bs_hash_map seen = {}; // names and real paths
    bs_each_fixed (pattern, patterns) {
        for (const char *at = getenv("PATH"); at && *at; at += strspn(at, ":")) {
            const bs_string_id directory = bs_intern_bytes(at, strcspn(at, ":"));
            at += strcspn(at, ":");
            BS_AUTO_ARRAY bs_string_id *paths =
                *directory == '/' ? bs_list_sorted_files(directory, *pattern) : nullptr;
            bs_each (path, paths) {
                const bs_string_id name = bs_intern(bs_path_get_file_name(*path));
                const bool is_new_file =
                    bs_map_add(&seen, bs_pointer_key(bs_resolve_directory(*path)));
                if (bs_map_add(&seen, bs_pointer_key(name)) && (is_new_file || pattern == patterns))
                    arrput(compilers, name);
            }
        }
    }
    bs_map_free(&seen);
    return compilers;
}

// A bare-metal compiler links nothing without a board's options.
static bs_string_id describe_linking(bs_string_id command) {
    struct bs_sample_run run =
        bs_record_sample((bs_string_id[]){command, bs_intern("main.o"), nullptr});
    const bs_string_id text =
        arrlen(run.report.images)
            ? bs_format("records compiles, and links by %s", run.report.images->linker)
        : run.failure ? "records compiles; it cannot link the sample, so links were not tried"
                      : "records compiles, but its linker is not one that we know";
    bs_free_report(&run.report);
    return text;
}

static bs_string_id describe_failure(const struct bs_sample_run *run,
                                     const struct bs_compiler *compiler) {
    if (run->failure)
        return bs_format("not recorded: it cannot compile a sample: %.*s",
                         (int)strcspn(run->failure, "\n"), run->failure);
    if (!run->warning)
        return "not recorded: it ran, but the hook did not get in; it may be linked statically";
    const bool needs_adapter = strstr(run->warning, "adapter");
    return bs_format("only time, memory and bytes: %s%s%s", run->warning, needs_adapter ? "; " : "",
                     needs_adapter ? bs_describe_adapter_remedy(compiler) : "");
}

static bool examine_compiler(struct bs_table *table, bs_string_id name, bs_string_id command) {
    enum { TITLE = 1, RESULT };
    struct bs_cell *row = bs_table_add(table, name);
    struct bs_error error = {};
    const struct bs_compiler compiler = bs_identify_compiler(command, &error);
    if (bs_has_error(&error)) {
        row[RESULT].text =
            bs_format("not recorded: %.*s", (int)strcspn(error.message, "\n"), error.message);
        return false;
    }
    struct bs_sample_run run =
        bs_record_sample((bs_string_id[]){command, bs_intern("-c"), bs_intern("main.c"), nullptr});
    const bool is_recorded = arrlen(run.report.units) > 0;
    row[TITLE].text = compiler.title;
    row[RESULT].text = is_recorded ? describe_linking(command) : describe_failure(&run, &compiler);
    bs_free_report(&run.report);
    return is_recorded;
}

static int run_doctor(const struct bs_arguments *arguments) {
    static const struct bs_column columns[] = {{"name", "command", BS_CELL_TEXT},
                                               {"compiler", "compiler", BS_CELL_TEXT},
                                               {"result", "result", BS_CELL_PROSE},
                                               {}};
    struct bs_page page = {.title = "buildstats " BS_VERSION};
    struct bs_error error = {};
    bs_page_add_line(&page, false, "Plugin: %s", bs_get_plugin_path(&error));
    bs_exit_on_error(&error);
    BS_AUTO_ARRAY struct bs_installed_adapter *adapters = bs_list_adapters();
    bs_each (adapter, adapters)
        bs_page_add_line(&page, false, "Adapter: %s", adapter->name);
    BS_AUTO_ARRAY bs_string_id *names =
        arguments->operand_count ? nullptr : find_compilers_on_path();
    for (int i = 0; i < arguments->operand_count; i++)
        arrput(names, bs_intern(arguments->operands[i]));
    BS_AUTO_ARRAY bs_string_id *commands = nullptr;
    bs_each (name, names)
        arrput(commands, bs_anchor_command(*name));
    const bs_string_id scratch = bs_enter_scratch_directory(&error);
    bs_write_text_file(bs_intern("main.c"), "int main(void) { return 0; }\n", &error);
    bs_exit_on_error(&error);
    struct bs_table table = bs_create_table(columns);
    table.title = arguments->operand_count ? "Compilers" : "Compilers on the PATH";
    ptrdiff_t recorded_count = 0;
    bs_each (name, names)
        recorded_count += examine_compiler(&table, *name, commands[name - names]);
    bs_remove_scratch_directory(scratch);
    arrput(page.tables, table);
    if (!names)
        bs_page_add_line(&page, true,
                         "No GCC or Clang is on the PATH. Name one: `buildstats doctor COMPILER`.");
    bs_render_text(stdout, &page);
    bs_free_page(&page);
    return recorded_count && recorded_count >= arguments->operand_count ? 0 : BS_EXIT_BAD_INPUT;
}

const struct bs_command bs_doctor_command = {
    .name = "doctor",
    .operands = "[COMPILER...]",
    .summary = "Check which compilers this install can record, and say how to add the others.",
    .details = "Without a COMPILER, it checks those on the PATH, cross compilers too.",
    .run = run_doctor,
};
