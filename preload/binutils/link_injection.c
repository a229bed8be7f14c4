#include "binutils/link_injection.h"

#include "binutils/link_files.h"
#include "binutils/memory_usage.h"
#include "binutils/trace_capture.h"
#include "loader/host.h"
#include "recorder/adapter_search.h"
#include "recorder/run_environment.h"
#include "util/array.h"
#include "util/file.h"
#include "util/log.h"
#include "util/program_image.h"

#include <dlfcn.h>
#include <string.h>

// At the front, where no option can take it as its value.
static void insert_argument(struct bs_tool_invocation *invocation, const char *argument) {
    const int leading_count = bs_count_leading_arguments(invocation->tool, invocation->argv);
    char **argv = bs_allocate((size_t)invocation->argc + 2, sizeof *argv);
    for (int i = 0; i < invocation->argc; i++)
        argv[i + (i >= leading_count)] = invocation->argv[i];
    argv[leading_count] = (char *)argument;
    invocation->argv = argv;
    invocation->argc++;
    bs_log("adds %s to the command line", argument);
}

// Without an emulation, the target is a default that was compiled in, and an input must show it.
static bool has_elf_target(const struct bs_link_command *command) {
    const char *emulation = command->emulation;
    if (!emulation && command->linker == BS_TOOL_BFD)
        emulation = getenv("LDEMULATION");
    if (emulation)
        return bs_matches_any(emulation, "*elf* *linux* aarch64fbsd* avr*");
    return bs_find_first_object(command);
}

static bs_string_id find_obstacle(const struct bs_link_command *command,
                                  bool has_ambiguous_response_file) {
    if (command->linker == BS_TOOL_GOLD || command->linker == BS_TOOL_MOLD)
        return "this linker's trace does not list exactly the objects that it loads";
    if (command->is_other_flavor || !has_elf_target(command))
        return "the target is not known to be ELF";
    if (command->unknown_option)
        return bs_format("the option %s is not understood", command->unknown_option);
    if (has_ambiguous_response_file)
        return "a response file has ambiguous quoting";
    if (command->storing_option)
        return bs_format("%s stores the command line", command->storing_option);
    if (command->linker == BS_TOOL_LLD && (getenv("LLD_REPRODUCE") || getenv("LLD_IN_TEST")))
        return "LLD_REPRODUCE or LLD_IN_TEST is set";
    // Before 2.32, --trace has another format. bfd has this option since the release after that.
    if (command->linker == BS_TOOL_BFD && !bs_program_contains("print-map-discarded"))
        return "this bfd is older than 2.33";
    return nullptr;
}

// lld fails the link if a pass plugin does not load, so it is loaded here first, and stays loaded.
// The other linkers' LLVM plugin takes no pass plugin.
static bs_string_id inject_pass_plugin(const struct bs_link_command *command,
                                       struct bs_tool_invocation *invocation) {
    if (command->pass_observing_option)
        return bs_format("%s would show its passes", command->pass_observing_option);
    const struct bs_llvm_version version = bs_get_llvm_version();
    char found[PATH_MAX];
    if (!bs_find_adapter(getenv(BS_RUN_MODULES), bs_format("lld-%u", version.major), found))
        return "this install has none for this lld";
    const bs_string_id path = bs_escape_path(found);
    void *module = dlopen(bs_unescape_string(path), RTLD_NOW | RTLD_LOCAL);
    bs_abi_check *check_abi = module ? dlsym(module, BS_ABI_CHECK_ENTRY) : nullptr;
    const char *mismatch = check_abi ? check_abi(version) : dlerror();
    if (!check_abi || mismatch)
        return bs_format("it does not load: %s", mismatch);
    insert_argument(invocation, bs_unescape_string(bs_format("--load-pass-plugin=%s", path)));
    return nullptr;
}

static bool has_script(const struct bs_link_command *command) {
    bs_each (operand, command->operands)
        if (operand->kind == BS_OPERAND_SCRIPT)
            return true;
    return false;
}

bool bs_inject_link_options(const struct bs_link_command *command, bool has_ambiguous_response_file,
                            struct bs_tool_invocation *invocation) {
    const char *obstacle = find_obstacle(command, has_ambiguous_response_file);
    if (obstacle) {
        bs_log("leaves the command line as it is: %s", obstacle);
        return false;
    }
    if (command->linker == BS_TOOL_LLD && (obstacle = inject_pass_plugin(command, invocation)))
        bs_log("adds no pass plugin, so LTO passes are not recorded: %s", obstacle);
    obstacle = command->printing_option
                   ? bs_format("%s may write to standard output", command->printing_option)
                   : bs_start_trace_capture();
    if (obstacle) {
        bs_log("adds no --trace: %s", obstacle);
        return false;
    }
    // bfd names the members of archives only if it gets the option twice.
    for (int i = command->linker == BS_TOOL_BFD ? 2 : 1; i > 0; i--)
        insert_argument(invocation, "--trace");
    if (!command->prints_memory_usage && has_script(command) &&
        bs_program_contains(BS_MEMORY_USAGE_TITLE))
        insert_argument(invocation, "--print-memory-usage");
    return true;
}
