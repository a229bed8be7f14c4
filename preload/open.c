// Interposes the functions that open and rename files. Each calls the definition of its own name,
// which another preloaded library may provide.
#undef _FORTIFY_SOURCE // it would define some of them inline

#include "file_events.h"
#include "next_symbol.h"
#include "overlay.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)

// Sets `mode` to the argument after `flags`, which is there only if a file can be created.
#define READ_MODE(flags)                                             \
    mode_t mode = 0;                                                 \
    if (((flags) & O_CREAT) || ((flags) & O_TMPFILE) == O_TMPFILE) { \
        va_list arguments;                                           \
        va_start(arguments, flags);                                  \
        mode = va_arg(arguments, mode_t);                            \
        va_end(arguments);                                           \
    }

static int log_descriptor(int descriptor, int directory, const char *path, int flags) {
    bs_apply_overlay(descriptor, flags);
    bs_log_opened_file(descriptor, directory, path, flags);
    return descriptor;
}

static FILE *log_stream(FILE *stream, const char *path, const char *mode) {
    if (stream && path) {
        const int access_mode = strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
        bs_log_opened_file(fileno(stream), AT_FDCWD, path,
                           access_mode | (*mode == 'a' ? O_APPEND : 0));
    }
    return stream;
}

static int log_rename(int result, int directory, const char *path) {
    if (result == 0)
        bs_log_renamed_file(directory, path);
    return result;
}

// The functions for `off_t`, and those for `off64_t`. Programs that are built with _FORTIFY_SOURCE
// call those whose names end in "_2".
#define INTERPOSE_OPENING(suffix)                                                               \
    BS_INTERPOSER int open##suffix(const char *path, int flags, ...) {                          \
        READ_MODE(flags)                                                                        \
        return log_descriptor(BS_NEXT(open##suffix)(path, flags, mode), AT_FDCWD, path, flags); \
    }                                                                                           \
    BS_INTERPOSER int openat##suffix(int directory, const char *path, int flags, ...) {         \
        READ_MODE(flags)                                                                        \
        return log_descriptor(BS_NEXT(openat##suffix)(directory, path, flags, mode), directory, \
                              path, flags);                                                     \
    }                                                                                           \
    BS_INTERPOSER int __open##suffix##_2(const char *path, int flags) {                         \
        return log_descriptor(BS_NEXT(__open##suffix##_2)(path, flags), AT_FDCWD, path, flags); \
    }                                                                                           \
    BS_INTERPOSER int __openat##suffix##_2(int directory, const char *path, int flags) {        \
        return log_descriptor(BS_NEXT(__openat##suffix##_2)(directory, path, flags), directory, \
                              path, flags);                                                     \
    }                                                                                           \
    BS_INTERPOSER int creat##suffix(const char *path, mode_t mode) {                            \
        return log_descriptor(BS_NEXT(creat##suffix)(path, mode), AT_FDCWD, path, O_WRONLY);    \
    }                                                                                           \
    BS_INTERPOSER FILE *fopen##suffix(const char *path, const char *mode) {                     \
        return log_stream(BS_NEXT(fopen##suffix)(path, mode), path, mode);                      \
    }                                                                                           \
    BS_INTERPOSER FILE *freopen##suffix(const char *path, const char *mode, FILE *stream) {     \
        return log_stream(BS_NEXT(freopen##suffix)(path, mode, stream), path, mode);            \
    }

INTERPOSE_OPENING()
INTERPOSE_OPENING(64)

BS_INTERPOSER int rename(const char *old_path, const char *path) {
    return log_rename(BS_NEXT(rename)(old_path, path), AT_FDCWD, path);
}

BS_INTERPOSER int renameat(int old_directory, const char *old_path, int directory,
                           const char *path) {
    return log_rename(BS_NEXT(renameat)(old_directory, old_path, directory, path), directory, path);
}

BS_INTERPOSER int renameat2(int old_directory, const char *old_path, int directory,
                            const char *path, unsigned flags) {
    return log_rename(BS_NEXT(renameat2)(old_directory, old_path, directory, path, flags),
                      directory, path);
}

// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
