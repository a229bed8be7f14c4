#include "command_names.h"

#include "file_events.h"
#include "util/path.h"
#include "util/token_list.h"

static bool is_listed(const char *list, const char *token) {
    return bs_token_list_contains(list, token, strlen(token));
}

// Whether the list has the file's name without its version and its target, as "gcc" for
// aarch64-linux-gnu-gcc-12.
static bool has_listed_stem(const char *list, const char *path, size_t length) {
    const char *slash = memrchr(path, '/', length);
    const char *file = slash ? slash + 1 : path;
    length -= (size_t)(file - path);
    while (length && strchr("0123456789.-", file[length - 1]))
        length--;
    const char *dash = memrchr(file, '-', length);
    const char *stem = dash ? dash + 1 : file;
    return bs_token_list_contains(list, stem, length - (size_t)(stem - file));
}

bool bs_is_compiler_driver(const char *path, size_t length) {
    return has_listed_stem(" cc c++ gcc g++ gfortran clang clang++ ccache ", path, length);
}

// cc1 has the stem "cc".
static bool is_compiler(const char *program) {
    return strcmp(program, "ccache") != 0 &&
           (bs_is_compiler_driver(program, strlen(program)) ||
            is_listed(" cc1plus cc1obj cc1objplus f951 ", program) ||
            has_listed_stem(" rustc tcc nvcc icx icpx flang ", program, strlen(program)));
}

static bool is_source_file(const char *argument) {
    const char *dot = strrchr(argument, '.');
    return dot && *argument != '-' &&
           is_listed(
               " c cc cp cpp cxx c++ C CPP cppm ixx i ii m mm cu rs f F for f90 F90 f95 f03 f08 ",
               dot + 1);
}

static void name_compile(struct bs_command_name *name, char *const argv[]) {
    int source_count = 0;
    name->flags |= BS_IS_COMPILER;
    for (char *const *argument = argv + 1; *argument; argument++) {
        if (bs_starts_with(*argument, "-o")) {
            if ((*argument)[2] || argument[1])
                name->output = (*argument)[2] ? *argument + 2 : *++argument;
        } else if (is_listed(" -E -M -MM -fsyntax-only ", *argument)) {
            name->flags |= BS_ONLY_PREPROCESSES;
        } else if (is_listed(" -D -MF -MT -MQ -include -dumpbase -dumpbase-ext -main-file-name ",
                             *argument)) {
            argument += argument[1] != nullptr;
        } else if (is_source_file(*argument) && bs_is_regular_file(*argument)) {
            name->source = *argument;
            source_count++;
        }
    }
    name->source = source_count == 1 ? name->source : nullptr;
}

// An argument that is not a file may be a secret, so only a file can name the step. Returns the
// arguments from the script on, or null.
static char *const *find_script(char *const argv[]) {
    for (char *const *argument = argv + 1; *argument; argument++) {
        if (**argument != '-' && bs_is_regular_file(*argument))
            return argument;
        if (is_listed(" -c -ec -ce -xc -lc -euc -m -cp -classpath --eval - ", *argument) ||
            (strcmp(*argument, "-e") == 0 && !bs_ends_with(*argv, "sh")))
            break;
    }
    return nullptr;
}

// CMake and Meson configure, build and run tools, by their first argument.
static void add_subcommand(struct bs_command_name *name, char *const argv[]) {
    if (!is_listed(" cmake meson ", name->program) || !argv[1])
        return;
    if (is_listed(" --build --install --workflow -E compile test install --internal ", argv[1])) {
        stpcpy(stpcpy(stpcpy(name->buffer, name->program), " "), argv[1]);
        name->program = name->buffer;
        return;
    }
    for (char *const *argument = argv + 1; *argument; argument++)
        if (strcmp(*argument, "-P") == 0 && argument[1])
            name->program = bs_path_get_file_name(argument[1]);
}

void bs_name_command(struct bs_command_name *name, const char *file, char *const argv[]) {
    *name = (struct bs_command_name){bs_path_get_file_name(file)};
    if (!argv || !*argv)
        return;
    if (has_listed_stem(" sh bash dash ash ksh zsh python pypy perl ruby node lua tclsh php java ",
                        name->program, strlen(name->program))) {
        argv = find_script(argv);
        if (!argv) {
            name->flags = BS_IS_INLINE_SCRIPT;
            return;
        }
        name->program = bs_path_get_file_name(*argv);
    } else if (is_compiler(name->program)) {
        name_compile(name, argv);
    } else if (strcmp(name->program, "ninja") == 0) {
        name->output = file;
    }
    add_subcommand(name, argv);
}
