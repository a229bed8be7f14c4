#include "commands/adapter/compiler.h"

#include "util/command.h"
#include "util/file.h"
#include "util/path.h"

#include <stdlib.h>

// cmake/Compilers.cmake has the same ranges.
enum { OLDEST_GCC = 12, NEWEST_GCC = 16, OLDEST_CLANG = 19, NEWEST_CLANG = 22 };

static bs_string_id query_compiler(bs_string_id command, const char *option,
                                   struct bs_error *error) {
    const bs_string_id output =
        bs_run_program((bs_string_id[]){command, bs_intern(option), nullptr}, error);
    return output ? output : bs_intern("");
}

static bs_string_id get_real_directory(bs_string_id program) {
    return bs_path_get_directory(bs_resolve_directory(program));
}

static bool has_header(const struct bs_compiler *compiler, const char *header) {
    return bs_is_file(bs_format("%s/%s", compiler->include_directory, header));
}

static bool is_from_conda(const struct bs_compiler *compiler) {
    return strstr(compiler->target, "-conda-");
}

static void identify_gcc(struct bs_compiler *compiler, struct bs_error *error) {
    const bs_string_id command = compiler->command;
    const bs_string_id version = query_compiler(command, "-dumpfullversion", error);
    compiler->major = strtol(version, nullptr, 10);
    compiler->title = bs_format("GCC %s", version);
    compiler->adapter_name = bs_format("gcc-%s-%s", version, compiler->target);
    compiler->include_directory =
        bs_format("%s/include", query_compiler(command, "-print-file-name=plugin", error));
    compiler->program_directory =
        get_real_directory(query_compiler(command, "-print-prog-name=cc1", error));
    compiler->is_untested = compiler->major > NEWEST_GCC;
    if (compiler->major < OLDEST_GCC) {
        compiler->obstacle = bs_format("adapters need GCC %d or later", OLDEST_GCC);
    } else if (*compiler->include_directory != '/' || !has_header(compiler, "gcc-plugin.h")) {
        // As Debian names it.
        const bool is_cross = strstr(compiler->program_directory, "/gcc-cross/");
        compiler->obstacle =
            bs_format("its plugin headers are missing; install gcc-%ld-plugin-dev%s%s",
                      compiler->major, is_cross ? "-" : "", is_cross ? compiler->target : "");
    }
}

// With -###, the driver prints the command of the compiler proper: "/path/clang" "-cc1" ...
static bs_string_id find_clang_program(bs_string_id command, struct bs_error *error) {
    const bs_string_id jobs =
        bs_run_program((bs_string_id[]){command, bs_intern("-###"), bs_intern("-fsyntax-only"),
                                        bs_intern("-xc"), bs_intern("/dev/null"), nullptr},
                       error);
    const char *end = jobs ? strstr(jobs, "\" \"-cc1\"") : nullptr;
    const char *start = end ? memrchr(jobs, '"', (size_t)(end - jobs)) : nullptr;
    return start ? bs_intern_bytes(start + 1, (size_t)(end - start - 1)) : command;
}

static void identify_clang(struct bs_compiler *compiler, const char *version,
                           struct bs_error *error) {
    const long major = compiler->major = strtol(version, nullptr, 10);
    compiler->is_clang = true;
    compiler->title = bs_format("Clang %.*s", (int)strspn(version, "0123456789."), version);
    compiler->adapter_name = bs_format("clang-%ld", major);
    compiler->program_directory = get_real_directory(find_clang_program(compiler->command, error));
    compiler->include_directory = bs_path_join(compiler->program_directory, "../include");
    compiler->is_untested = major > NEWEST_CLANG;
    if (major < OLDEST_CLANG)
        compiler->obstacle = bs_format("adapters need Clang %d or later", OLDEST_CLANG);
    else if (!has_header(compiler, "clang/Frontend/FrontendPluginRegistry.h") ||
             !has_header(compiler, "llvm/Passes/PassBuilder.h"))
        compiler->obstacle =
            is_from_conda(compiler)
                ? bs_format("its plugin headers are missing; install clangdev=%ld and llvmdev=%ld",
                            major, major)
                : bs_format(
                      "its plugin headers are missing; install libclang-%ld-dev and llvm-%ld-dev",
                      major, major);
}

struct bs_compiler bs_identify_compiler(bs_string_id command, struct bs_error *error) {
    static const char clang_mark[] = "clang version ";
    struct bs_compiler compiler = {command};
    const bs_string_id banner = query_compiler(command, "--version", error);
    const char *clang_version = strstr(banner, clang_mark);

    struct bs_error failure = {};
    compiler.target = query_compiler(command, "-dumpmachine", &failure);
    if (bs_has_error(&failure) || (!clang_version && !strstr(banner, "Free Software Foundation")))
        bs_set_error(error, "%s is neither GCC nor Clang", command);
    if (bs_has_error(error))
        return compiler;
    if (clang_version)
        identify_clang(&compiler, clang_version + strlen(clang_mark), error);
    else
        identify_gcc(&compiler, error);
    return compiler;
}

bs_string_id bs_describe_adapter_remedy(const struct bs_compiler *compiler) {
    const bs_string_id command =
        bs_format("`buildstats adapter build %s`", bs_quote_for_shell(compiler->command));
    if (compiler->is_untested)
        return bs_format("it is newer than this buildstats, so %s may fail%s%s", command,
                         compiler->obstacle ? "; also, " : "",
                         compiler->obstacle ? compiler->obstacle : "");
    if (!compiler->obstacle)
        return bs_format("run %s", command);
    return strstr(compiler->obstacle, "install ")
               ? bs_format("%s, and then run %s", compiler->obstacle, command)
               : compiler->obstacle;
}
