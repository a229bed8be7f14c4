#include "binutils/link_command.h"

#include "binutils/link_options.h"
#include "util/array.h"
#include "util/path.h"
#include "util/token_list.h"

#include <string.h>

enum option_role : uint8_t {
    ROLE_NONE,
    ROLE_LIBRARY,
    ROLE_LIBRARY_DIRECTORY,
    ROLE_OUTPUT,
    ROLE_PLUGIN,
    ROLE_LTO_OPTION,
    ROLE_EMULATION,
    ROLE_SYSROOT,
    ROLE_SCRIPT,
    ROLE_ENTRY,
    ROLE_UNDEFINED,
    ROLE_WRAP,
    ROLE_ASSIGNMENT,
    ROLE_STATIC,
    ROLE_DYNAMIC,
    ROLE_WHOLE_ARCHIVE,
    ROLE_AS_NEEDED,
    ROLE_FORMAT,
    ROLE_PUSH_STATE,
    ROLE_POP_STATE,
    ROLE_GROUP_START,
    ROLE_GROUP_END,
    ROLE_LIB_START,
    ROLE_LIB_END,
    ROLE_SHARED,
    ROLE_RELOCATABLE,
    ROLE_GC_SECTIONS,
    ROLE_NO_IMAGE,
    ROLE_LTO_CACHE,
    ROLE_RESTART,
    ROLE_DETACH,
    ROLE_PRINTS,
    ROLE_MEMORY_USAGE,
    ROLE_STORES_COMMAND,
    ROLE_OBSERVES_PASSES,
    ROLE_REDIRECTS,
    ROLE_COUNT
};

// An option means the same in every linker that has it.
static const char *const options_by_role[ROLE_COUNT] = {
    [ROLE_NONE] = " z ",
    [ROLE_LIBRARY] = " l library ",
    [ROLE_LIBRARY_DIRECTORY] = " L library-path ",
    [ROLE_OUTPUT] = " o output ",
    [ROLE_PLUGIN] = " plugin ",
    [ROLE_LTO_OPTION] = " plugin-opt mllvm ",
    [ROLE_EMULATION] = " m ",
    [ROLE_SYSROOT] = " sysroot ",
    [ROLE_SCRIPT] = " T script dT default-script ",
    [ROLE_ENTRY] = " e entry ",
    [ROLE_UNDEFINED] = " u undefined require-defined ",
    [ROLE_WRAP] = " wrap ",
    [ROLE_ASSIGNMENT] = " defsym ",
    [ROLE_STATIC] = " static Bstatic dn non_shared N omagic n nmagic ",
    [ROLE_DYNAMIC] = " Bdynamic dy call_shared ",
    [ROLE_WHOLE_ARCHIVE] = " whole-archive no-whole-archive ",
    [ROLE_AS_NEEDED] = " as-needed no-as-needed ",
    [ROLE_FORMAT] = " b format ",
    [ROLE_PUSH_STATE] = " push-state ",
    [ROLE_POP_STATE] = " pop-state ",
    [ROLE_GROUP_START] = " ( start-group ",
    [ROLE_GROUP_END] = " ) end-group ",
    [ROLE_LIB_START] = " start-lib ",
    [ROLE_LIB_END] = " end-lib ",
    [ROLE_SHARED] = " shared Bshareable ",
    [ROLE_RELOCATABLE] = " r i relocatable Ur ",
    [ROLE_GC_SECTIONS] = " gc-sections no-gc-sections ",
    [ROLE_NO_IMAGE] = " help target-help version print-sysroot thinlto-index-only ",
    [ROLE_LTO_CACHE] = " thinlto-cache-dir ",
    [ROLE_RESTART] = " :lto-pass2 ",
    [ROLE_DETACH] = " separate-debug-file ",
    [ROLE_PRINTS] = (" t trace y trace-symbol M print-map cref v V verbose dll-verbose "
                     "print-gc-sections print-icf-sections print-output-format stats "
                     "why-live error-handling-script thinlto-distributor "),
    [ROLE_MEMORY_USAGE] = " print-memory-usage ",
    [ROLE_STORES_COMMAND] = " reproduce repro incremental incremental-full incremental-update ",
    [ROLE_OBSERVES_PASSES] = (" save-temps lto-debug-pass-manager lto-emit-asm lto-emit-llvm "
                              "lto-newpm-passes load-pass-plugin opt-remarks-filename time-trace "),
    [ROLE_REDIRECTS] = " remap-inputs remap-inputs-file chroot C directory c mri-script ",
};

static enum option_role get_option_role(const struct bs_link_argument *option) {
    for (int role = 0; role < ROLE_COUNT; role++)
        if (bs_token_list_contains(options_by_role[role], option->name, option->name_length))
            return role;
    return ROLE_NONE;
}

static const char *get_option_name(const struct bs_link_argument *option) {
    return bs_format("%s%.*s", option->name_length == 1 ? "-" : "--", (int)option->name_length,
                     option->name);
}

struct command_parser {
    struct bs_link_command command;
    struct bs_link_mode mode;
    struct bs_link_mode *pushed_modes;
};

static void add_operand(struct command_parser *parser, enum bs_link_operand_kind kind,
                        const char *name) {
    arrput(parser->command.operands, ((struct bs_link_operand){kind, parser->mode, name}));
}

// The values go to LLVM's own option parser, which has thousands of options. These are the ones
// that report on the compile or stop it early.
static void apply_lto_option(struct bs_link_command *command,
                             const struct bs_link_argument *option) {
    // GCC's plugin options hold the paths of the driver's programs and temporary files.
    if (*option->value == '/' || bs_matches_any(option->value, "-fresolution=* -pass-through=*"))
        return;
    const bs_string_id name = bs_intern_bytes(option->value, strcspn(option->value, "="));
    command->writes_no_image |= strcmp(name, "thinlto-index-only") == 0;
    if (bs_matches_any(name, "*print* *help* *version* *debug-* -debug *dump* *stat* *time* "
                             "*bisect* *remarks* *save-temps emit-* *stop-* *verify*"))
        command->printing_option = command->pass_observing_option = get_option_name(option);
}

static void apply_option(struct command_parser *parser, const struct bs_link_argument *option) {
    struct bs_link_command *command = &parser->command;
    const char *value = option->value;
    const bool is_enabled = !bs_starts_with(option->name, "no-");
    if (value &&
        (strcmp(value, "-") == 0 || bs_ends_with(value, "/stdout") || bs_ends_with(value, "/fd/1")))
        command->printing_option = get_option_name(option);
    switch (get_option_role(option)) {
    case ROLE_NONE:
    case ROLE_COUNT:
        break;
    case ROLE_LIBRARY:
        add_operand(parser, BS_OPERAND_LIBRARY, value);
        break;
    case ROLE_LIBRARY_DIRECTORY:
        arrput(command->library_directories, value);
        break;
    case ROLE_OUTPUT:
        command->output = value;
        break;
    case ROLE_PLUGIN:
        if (!bs_matches_any(bs_path_get_file_name(value), "liblto_plugin.so* LLVMgold*.so"))
            command->printing_option = get_option_name(option);
        break;
    case ROLE_LTO_OPTION:
        apply_lto_option(command, option);
        break;
    case ROLE_EMULATION:
        command->emulation = value;
        break;
    case ROLE_SYSROOT:
        command->sysroot = value;
        break;
    case ROLE_SCRIPT:
        add_operand(parser, BS_OPERAND_SCRIPT, value);
        break;
    case ROLE_ENTRY:
        command->entry_symbol = value;
        break;
    case ROLE_UNDEFINED:
        arrput(command->undefined_symbols, value);
        break;
    case ROLE_WRAP:
        arrput(command->wrapped_symbols, value);
        break;
    case ROLE_ASSIGNMENT:
        arrput(command->symbol_assignments, value);
        break;
    case ROLE_STATIC:
        parser->mode.is_static = true;
        break;
    case ROLE_DYNAMIC:
        parser->mode.is_static = false;
        break;
    case ROLE_WHOLE_ARCHIVE:
        parser->mode.is_whole_archive = is_enabled;
        break;
    case ROLE_AS_NEEDED:
        parser->mode.is_as_needed = is_enabled;
        break;
    case ROLE_FORMAT:
        parser->mode.is_binary = value && strcmp(value, "binary") == 0;
        break;
    case ROLE_PUSH_STATE:
        arrput(parser->pushed_modes, parser->mode);
        break;
    case ROLE_POP_STATE:
        parser->mode = arrlen(parser->pushed_modes) ? arrpop(parser->pushed_modes) : parser->mode;
        break;
    case ROLE_LIB_START:
        parser->mode.is_lazy = true;
        [[fallthrough]];
    case ROLE_GROUP_START:
        add_operand(parser, BS_OPERAND_GROUP_START, nullptr);
        break;
    case ROLE_LIB_END:
        parser->mode.is_lazy = false;
        [[fallthrough]];
    case ROLE_GROUP_END:
        add_operand(parser, BS_OPERAND_GROUP_END, nullptr);
        break;
    case ROLE_SHARED:
        command->is_shared = true;
        break;
    case ROLE_RELOCATABLE:
        command->is_relocatable = true;
        break;
    case ROLE_GC_SECTIONS:
        command->collects_sections = is_enabled;
        break;
    case ROLE_NO_IMAGE:
        command->writes_no_image = true;
        break;
    case ROLE_LTO_CACHE:
        command->uses_lto_cache = true;
        break;
    case ROLE_RESTART:
        command->is_restarted = true;
        break;
    case ROLE_DETACH:
        command->may_detach = true;
        break;
    case ROLE_MEMORY_USAGE:
        command->prints_memory_usage = true;
        break;
    case ROLE_PRINTS:
        command->printing_option = get_option_name(option);
        break;
    case ROLE_STORES_COMMAND:
        command->storing_option = get_option_name(option);
        break;
    case ROLE_OBSERVES_PASSES:
        command->pass_observing_option = get_option_name(option);
        break;
    case ROLE_REDIRECTS:
        command->redirecting_option = get_option_name(option);
        break;
    }
}

int bs_count_leading_arguments(enum bs_tool linker, char *const *argv) {
    return linker == BS_TOOL_LLD && argv[1] && strcmp(argv[1], "-flavor") == 0 && argv[2] ? 3 : 1;
}

// lld takes its flavor from -flavor, or else from the first part of its name that names one.
static bool is_gnu_flavor(char *const *argv) {
    const char *name = bs_count_leading_arguments(BS_TOOL_LLD, argv) > 1
                           ? argv[2]
                           : bs_path_get_file_name(argv[0]);
    for (size_t length = 0; *name; name += length + (name[length] == '-')) {
        length = strcspn(name, "-");
        if (bs_token_list_contains(" ld ld.lld gnu ", name, length))
            return true;
        if (bs_token_list_contains(" wasm link ld64 ld64.lld darwin ", name, length))
            break;
    }
    return false;
}

struct bs_link_command bs_parse_link_command(enum bs_tool linker, char *const *argv) {
    struct command_parser parser = {.command = {.linker = linker}};
    struct bs_link_command *command = &parser.command;
    command->is_other_flavor = linker == BS_TOOL_LLD && !is_gnu_flavor(argv);
    // `mold -run COMMAND` executes the command.
    command->writes_no_image =
        linker == BS_TOOL_MOLD && argv[1] && bs_matches_any(argv[1], "-run --run");
    for (char *const *cursor = argv + bs_count_leading_arguments(linker, argv); *cursor;) {
        const struct bs_link_argument argument = bs_read_link_argument(linker, &cursor);
        if (argument.kind == BS_LINK_OPERAND)
            add_operand(&parser, BS_OPERAND_FILE, argument.value);
        else if (argument.kind == BS_LINK_OPTION)
            apply_option(&parser, &argument);
        else if (!command->unknown_option)
            command->unknown_option = get_option_name(&argument);
    }
    command->is_static = parser.mode.is_static;
    arrfree(parser.pushed_modes);
    return parser.command;
}

void bs_free_link_command(struct bs_link_command *command) {
    arrfree(command->operands);
    arrfree(command->library_directories);
    arrfree(command->undefined_symbols);
    arrfree(command->wrapped_symbols);
    arrfree(command->symbol_assignments);
}
