// One build of a comparison, and the proof that it measured what it should.
#pragma once

#include "commands/compare/candidate.h"
#include "commands/run/session.h"

#define BS_BUILD_DIRECTORY_VARIABLE "BUILDSTATS_BUILD_DIR"

struct bs_benchmark_run {
    const struct bs_candidate *candidate;
    bool is_untimed; // it collects remarks and the compiles' commands
    char *const *command;
    bs_string_id scratch; // ours alone; emptied before each build

    const char **prebuilt; // globs for objects that need no rebuilding, as an array
    // Borrowed, and null at first.
    const struct bs_report *previous; // of the build just before, by any toolchain
};

// In the scratch directory. It holds the build directory, and the commands of an untimed build.
#define BS_WORK_DIRECTORY "work"
#define BS_COMMANDS_DIRECTORY "commands"

// Exits if the command fails, uses another compiler, or does not compile everything.
struct bs_report bs_run_benchmark(const struct bs_benchmark_run *benchmark_run);
