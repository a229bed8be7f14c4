#include "commands/adapter/kit.h"

#include "commands/compare/toolchains.h"
#include "commands/install.h"
#include "util/array.h"
#include "util/command.h"
#include "util/file.h"
#include "util/path.h"

#include <sys/utsname.h>

// CXX is not consulted: where adapters are needed most, it names a cross compiler.
bs_string_id bs_find_host_compiler(const struct bs_compiler *compiler, struct bs_error *error) {
    struct utsname system;
    uname(&system);
    const bs_string_id candidates[] = {bs_intern("g++"), bs_intern("c++"),
                                       bs_get_cxx_driver(compiler->command)};
    bs_each_fixed (candidate, candidates) {
        struct bs_error failure = {};
        const bs_string_id target = bs_run_program(
            (bs_string_id[]){*candidate, bs_intern("-dumpmachine"), nullptr}, &failure);
        bs_run_program((bs_string_id[]){*candidate, bs_intern("-std=c++23"),
                                        bs_intern("-fsyntax-only"), bs_intern("-xc++"),
                                        bs_intern("/dev/null"), nullptr},
                       &failure);
        if (!bs_has_error(&failure) && bs_starts_with(target, system.machine) &&
            strstr(target, "linux"))
            return *candidate;
    }
    bs_set_error(error, "an adapter is built with a C++23 compiler for this machine, and neither "
                        "g++ nor c++ is one; install g++");
    return nullptr;
}

static void explain_failure(const struct bs_compiler *compiler, bs_string_id output,
                            struct bs_error *error) {
    const char *first_error = strstr(output, "error");
    const char *line = first_error ? first_error : output;
    while (line > output && line[-1] != '\n')
        line--;
    if (strstr(output, "gmp.h"))
        bs_set_error(error,
                     "GCC's plugin headers include gmp.h, which is missing; install libgmp-dev");
    else
        bs_set_error(error, "the adapter does not compile against the headers of %s: %.*s",
                     compiler->title, (int)strcspn(line, "\n"), line);
}

bool bs_compile_adapter(const struct bs_compiler *compiler, bs_string_id host_compiler,
                        const char *recipe, bs_string_id output_path, struct bs_error *error) {
    const bs_string_id kit = bs_format("%s/kit", bs_get_modules_directory(error));
    if (!bs_is_file(bs_format("%s/core.o", kit)))
        return bs_set_error(error, "%s/core.o is missing; install buildstats again", kit);
    if (!bs_make_directories(bs_path_get_directory(output_path), error))
        return false;
    const bs_string_id arguments[] = {
        host_compiler,
        bs_format("@%s/%s.options", kit, recipe),
        bs_format("-I%s/common", kit),
        bs_format("-I%s/%s-plugin", kit, compiler->is_clang ? "clang" : "gcc"),
        bs_format("-isystem%s", compiler->include_directory),
        bs_format("-DBS_GCC_TARGET=\"%s\"", compiler->target),
        bs_format("%s/%s.cpp", kit, recipe),
        bs_format("%s/libadapters.a", kit),
        bs_format("%s/core.o", kit),
        bs_intern("-Xlinker"),
        bs_format("--version-script=%s/%s.map", kit, recipe),
        bs_intern("-lm"),
        bs_intern("-lc"),
        bs_intern("-lgcc"),
        bs_format("-o%s", output_path),
        nullptr,
    };
    struct bs_error failure = {};
    const bs_string_id output = bs_run_program(arguments, &failure);
    if (bs_has_error(&failure))
        explain_failure(compiler, output ? output : failure.message, error);
    return !bs_has_error(error);
}
