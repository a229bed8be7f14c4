#include "programs.h"

#include "loader/host.h"
#include "util/log.h"
#include "util/program_image.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

// A user's own program may be named "ld", so a linker must also contain a string that only it has.
// A program named "as" or "ar" is harmless: it has no pending record, and writes no archive.
static const struct {
    char file_glob[16];
    char signature[16];
    struct bs_program program;
} known_programs[] = {
    {"cc1", "", {.role = BS_PROGRAM_GCC}},
    {"cc1plus", "", {.role = BS_PROGRAM_GCC}},
    {"f951", "", {.role = BS_PROGRAM_GCC}},
    {"lto1", "", {.role = BS_PROGRAM_GCC}},
    {"clang", "", {.role = BS_PROGRAM_CLANG}},
    {"clang-[0-9]*", "", {.role = BS_PROGRAM_CLANG}},
    {"as", "", {BS_PROGRAM_BINUTILS, BS_TOOL_AS}},
    {"*-as", "", {BS_PROGRAM_BINUTILS, BS_TOOL_AS}},
    {"ar", "", {BS_PROGRAM_BINUTILS, BS_TOOL_AR}},
    {"*-ar", "", {BS_PROGRAM_BINUTILS, BS_TOOL_AR}},
    {"*lld", "ld.lld (Unix)", {BS_PROGRAM_BINUTILS, BS_TOOL_LLD}},
    {"*lld-[0-9]*", "ld.lld (Unix)", {BS_PROGRAM_BINUTILS, BS_TOOL_LLD}},
    {"*mold", "mold: ", {BS_PROGRAM_BINUTILS, BS_TOOL_MOLD}},
    {"*ld.gold", "GNU gold", {BS_PROGRAM_BINUTILS, BS_TOOL_GOLD}},
    {"*ld.bfd", "GNU ld %s", {BS_PROGRAM_BINUTILS, BS_TOOL_BFD}},
    {"*-ld", "GNU ld %s", {BS_PROGRAM_BINUTILS, BS_TOOL_BFD}},
    {"ld", "GNU ld %s", {BS_PROGRAM_BINUTILS, BS_TOOL_BFD}},
};

static bool only_preprocesses(char **argv) {
    for (char **argument = argv; *argument; argument++)
        if (strcmp(*argument, "-E") == 0)
            return true;
    return false;
}

// Null in any program that does not contain Clang.
[[gnu::weak]] extern void clang_entry_point(void) __asm__(BS_CLANG_SYMBOL);

// Reading /proc costs half as much as loading this library. A symlink to Clang may have any name,
// while those to the other tools keep a part of theirs.
static bool may_be_known_program(void) {
    const char *path = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    const char *file = path && strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return !file || clang_entry_point || strstr(file, "ld") || fnmatch("*a[sr]", file, 0) == 0 ||
           strstr(file, "-ar-") || strchr(file, '1');
}

static struct bs_program log_other_program(const char *reason) {
    bs_log("classified as another program: %s", reason);
    return (struct bs_program){.role = BS_PROGRAM_OTHER};
}

struct bs_program bs_classify_program(char **argv) {
    char path[PATH_MAX];
    const ssize_t length =
        may_be_known_program() ? readlink("/proc/self/exe", path, sizeof path - 1) : 0;
    if (length < 0)
        return log_other_program("/proc/self/exe cannot be read");
    path[length] = '\0';
    const char *file = strrchr(path, '/');
    for (size_t i = 0; file && i < sizeof known_programs / sizeof *known_programs; i++) {
        if (fnmatch(known_programs[i].file_glob, file + 1, 0) != 0)
            continue;
        if (strstr(file, "gcc-ar"))
            return log_other_program("it only starts ar");
        const struct bs_program program = known_programs[i].program;
        if (*known_programs[i].signature && !bs_program_contains(known_programs[i].signature))
            return log_other_program("it has the name of a linker, but not its contents");
        if (program.role != BS_PROGRAM_BINUTILS && only_preprocesses(argv))
            return log_other_program("it is a compiler that only preprocesses");
        bs_log("classified as %s (%s)",
               program.role == BS_PROGRAM_GCC     ? "GCC"
               : program.role == BS_PROGRAM_CLANG ? "Clang"
                                                  : bs_get_tool_name(program.tool),
               path);
        return program;
    }
    return log_other_program("it does not have the name of a compiler, an assembler or a linker");
}
