// buildstats adapter
#include "commands/adapter/installed.h"
#include "commands/adapter/kit.h"
#include "commands/adapter/sample.h"
#include "commands/adapter/self_test.h"
#include "commands/commands.h"
#include "output/views/page.h"
#include "recorder/adapter_search.h"
#include "util/array.h"
#include "util/file.h"
#include "util/scratch.h"

static bs_string_id get_adapter_path(bs_string_id directory, const struct bs_compiler *compiler,
                                     const char *recipe) {
    const bs_string_id name =
        strcmp(recipe, "lld") == 0 ? bs_format("lld-%ld", compiler->major) : compiler->adapter_name;
    return bs_format(BS_USER_ADAPTER_FORMAT, directory, compiler->program_directory, name);
}

static void write_copy(FILE *out, const void *path, struct bs_error *error) {
    size_t length = 0;
    char *bytes = bs_read_file(path, INT32_MAX, &length, error);
    if (bytes)
        (void)fwrite(bytes, 1, length, out);
    free(bytes);
}

// It is built and tested in the scratch directory, so that no build ever loads an untested one.
static void install_adapter(const struct bs_compiler *compiler, bs_string_id directory,
                            bs_string_id scratch, struct bs_error *error) {
    const bs_string_id host_compiler = bs_find_host_compiler(compiler, error);
    BS_AUTO_ARRAY const char **recipes = nullptr;
    arrput(recipes, compiler->is_clang ? "clang" : "gcc");
    if (compiler->is_clang && bs_is_file(bs_format("%s/lld", compiler->program_directory)))
        arrput(recipes, "lld");
    bs_each (recipe, recipes)
        if (bs_has_error(error) ||
            !bs_compile_adapter(compiler, host_compiler, *recipe,
                                get_adapter_path(scratch, compiler, *recipe), error))
            return;
    if (setenv(BS_ADAPTERS_VARIABLE, bs_unescape_string(scratch), true) != 0)
        bs_raise_out_of_memory();
    if (!bs_test_adapter(compiler, error))
        return;
    bs_each (recipe, recipes)
        bs_write_file(get_adapter_path(directory, compiler, *recipe), write_copy,
                      get_adapter_path(scratch, compiler, *recipe), error);
    if (!bs_has_error(error))
        printf("%s for %s passed the self-test, and is now recorded.\nAdapter: %s\n",
               compiler->title, compiler->target,
               bs_make_printable(get_adapter_path(directory, compiler, *recipes)));
}

static void build_adapter(const char *command) {
    struct bs_error error = {};
    const struct bs_compiler compiler =
        bs_identify_compiler(bs_anchor_command(bs_intern(command)), &error);
    bs_exit_on_error(&error);
    if (compiler.obstacle)
        bs_exit_with_error("there can be no adapter for %s: %s", compiler.title, compiler.obstacle);
    const bs_string_id directory = bs_find_user_adapter_directory();
    if (!directory)
        bs_exit_with_error("there is no directory for adapters; set HOME, or " BS_ADAPTERS_VARIABLE
                           " to an absolute path");
    bs_make_directories(directory, &error);
    bs_exit_on_error(&error);
    const bs_string_id scratch = bs_enter_scratch_directory(&error);
    bs_exit_on_error(&error);
    install_adapter(&compiler, directory, scratch, &error);
    bs_remove_scratch_directory(scratch);
    bs_exit_on_error(&error);
}

static void print_adapters(void) {
    static const struct bs_column columns[] = {
        {"name", "adapter", BS_CELL_TEXT}, {"origin", "origin", BS_CELL_TEXT}, {}};
    struct bs_table table = bs_create_table(columns);
    table.title = "Adapters";
    BS_AUTO_ARRAY struct bs_installed_adapter *adapters = bs_list_adapters();
    bs_each (adapter, adapters)
        bs_table_add(&table, adapter->name)[1].text =
            adapter->program_directory ? bs_format("built for %s", adapter->program_directory)
                                       : "installed with buildstats";
    struct bs_page page = {.title = "buildstats " BS_VERSION};
    if (bs_find_user_adapter_directory())
        bs_page_add_line(&page, false, "Your own are in %s", bs_find_user_adapter_directory());
    arrput(page.tables, table);
    bs_render_text(stdout, &page);
    bs_free_page(&page);
}

static int run_adapter(const struct bs_arguments *arguments) {
    if (arguments->operand_count == 2 && strcmp(arguments->operands[0], "build") == 0)
        build_adapter(arguments->operands[1]);
    else if (arguments->operand_count == 1 && strcmp(arguments->operands[0], "list") == 0)
        print_adapters();
    else
        bs_exit_with_error(
            "the usage is `buildstats adapter build COMPILER` or `buildstats adapter list`");
    return 0;
}

const struct bs_command bs_adapter_command = {
    .name = "adapter",
    .operands = "build COMPILER | list",
    .summary = "Build the adapter for another GCC or Clang, or list those that there are.",
    .details =
        "`build` needs g++ and the compiler's plugin headers. It tests the adapter, and puts it in "
        "~/.local/share/buildstats/adapters, or in $" BS_ADAPTERS_VARIABLE ".",
    .run = run_adapter,
};
