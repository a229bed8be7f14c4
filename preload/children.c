#include "children.h"

#include "command_names.h"
#include "model/probes.h"
#include "process_events.h"
#include "util/path.h"
#include "util/token_list.h"

// Most of the processes of a configure script.
static bool is_file_utility(const char *file, char *const argv[]) {
    const char *name = bs_starts_with(file, "/usr/") ? file + strlen("/usr") : file;
    if (!bs_starts_with(name, "/bin/"))
        return false;
    name += strlen("/bin/");
    if (bs_token_list_contains(" rm mkdir dirname basename expr ln ls chmod rmdir mktemp uname ",
                               name, strlen(name)))
        return true;
    // Elsewhere, the files that these read and write are dependencies of steps, and sed and awk may
    // run a compiler.
    if (!bs_is_configure_script())
        return false;
    // config.status puts its outputs in place with mv.
    if (strcmp(name, "mv") == 0)
        return argv[1] && (bs_starts_with(argv[1], "conftest") ||
                           (argv[2] && bs_starts_with(argv[2], "conftest")));
    return bs_token_list_contains(" cat grep tr cp touch cut uniq cmp wc head tail ranlib nm sed "
                                  "awk gawk mawk egrep sort diff ",
                                  name, strlen(name));
}

// What this misses, the adapters and the link hook still leave out.
static bool makes_only_probes(char *const argv[]) {
    const char *output = nullptr;
    bool links = true;
    int operand_count = 0;
    int probe_count = 0;
    for (char *const *argument = argv + 1; *argument; argument++) {
        links &= strcmp(*argument, "-c") != 0;
        if (bs_starts_with(*argument, "-o")) {
            output = !(*argument)[2] && argument[1] ? *++argument : *argument + 2;
        } else if (**argument != '-') {
            operand_count++;
            probe_count += bs_is_probe(*argument);
        }
    }
    // Without an operand, it only prints its version or a path.
    return (!operand_count && bs_is_configure_script()) || (output && bs_is_probe(output)) ||
           (probe_count && probe_count == operand_count && !(links && output));
}

static bool lists_libraries(const char *file, char *const argv[], char *const environment[]) {
    for (char *const *variable = environment; variable && *variable; variable++)
        if (bs_starts_with(*variable, "LD_TRACE_LOADED_OBJECTS="))
            return true;
    // As ld.so, ld-linux-x86-64.so.2, ld64.so.2 and ld-2.17.so.
    const char *name = bs_path_get_file_name(file);
    if (!bs_starts_with(name, "ld") || !strstr(name, ".so"))
        return false;
    for (char *const *argument = argv; argument && *argument; argument++)
        if (strcmp(*argument, "--list") == 0)
            return true;
    return false;
}

enum bs_child_kind bs_classify_child(const char *file, char *const argv[],
                                     char *const environment[]) {
    if (lists_libraries(file, argv, environment))
        return BS_CHILD_LIBRARY_LISTING;
    if (!argv || !argv[0])
        return BS_CHILD_OTHER;
    // Automake creates its empty dependency files with a shell and a mv for each.
    for (char *const *argument = argv; bs_is_configure_script() && *argument; argument++)
        if (strcmp(*argument, "am--depfiles") == 0)
            return BS_CHILD_PROBE;
    if (bs_ends_with(file, "sh") && argv[1] && strcmp(argv[1], "-c") == 0 && argv[2])
        return bs_is_compiler_driver(argv[2], strcspn(argv[2], " \t")) ? BS_CHILD_COMPILER
                                                                       : BS_CHILD_OTHER;
    if (bs_is_compiler_driver(file, strlen(file)))
        return makes_only_probes(argv) ? BS_CHILD_PROBE : BS_CHILD_COMPILER;
    return is_file_utility(file, argv) ? BS_CHILD_FILE_UTILITY : BS_CHILD_OTHER;
}
