// Classifies a program that is about to start, by its command line and its environment.
#pragma once

enum bs_child_kind {
    BS_CHILD_OTHER,
    BS_CHILD_COMPILER, // a compiler driver, or `sh -c` with one as its first word
    // The rest start without the preload library.
    BS_CHILD_PROBE,          // a compiler driver that builds only a configure probe
    BS_CHILD_FILE_UTILITY,   // starts no other program
    BS_CHILD_LIBRARY_LISTING // the dynamic loader, asked to list a program's libraries as ldd does
};

// Allocates nothing. `argv` and `environment` may be null.
enum bs_child_kind bs_classify_child(const char *file, char *const argv[],
                                     char *const environment[]);
