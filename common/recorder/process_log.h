// The process log: one file for each run, to which every process of the build appends events.
// It is a working file in the machine's byte order, which `run` turns into steps and then deletes.
#pragma once

#include <stdint.h>
#include <sys/stat.h>

// In the records directory, followed by the run's id.
#define BS_PROCESS_LOG_PREFIX ".processes-"

// Starts each event, so that a reader finds the next one after a partial write.
enum : uint32_t { BS_EVENT_MAGIC = 0xB57E95A1 };

// A file's timestamps lag the clock by up to one tick of the kernel.
enum { BS_FILE_TIME_LAG_US = 10'000 };

// Of its device and inode, so that it is the same under every name.
static inline uint64_t bs_get_file_key(const struct stat *status) {
    return (status->st_dev * UINT64_C(0x9E3779B97F4A7C15)) + status->st_ino;
}

enum bs_event_kind : uint8_t {
    BS_EVENT_RUN,     // the first event; its directory is the build's root
    BS_EVENT_LAUNCH,  // `pid` is about to execute a program, which may be static
    BS_EVENT_START,   // the preload library is loaded in `pid`
    BS_EVENT_EXIT,    // `pid` exits
    BS_EVENT_REAP,    // its parent has waited for `pid`
    BS_EVENT_READ,    // `pid` opened a file that changed during the run
    BS_EVENT_WRITE,   // `pid` created, replaced or edited a file
    BS_EVENT_APPEND,  // `pid` opened a file to add to its content
    BS_EVENT_MENTION, // an argument of `pid` names a file that changed during the run
    BS_EVENT_KIND_COUNT
};

enum bs_program_flag : uint8_t {
    BS_IS_INLINE_SCRIPT = 1, // an interpreter without a script file, as `sh -c`
    BS_IS_COMPILER = 2,      // a compiler or its driver, and no cache or wrapper
    BS_ONLY_PREPROCESSES = 4,
    BS_WRITES_NO_FILE = 8, // a system utility, which runs without the preload library
    BS_WAS_AWAITED = 16,   // in BS_EVENT_REAP: the parent blocked until a child had ended
};

// The texts that follow an event, each with a NUL. Those that it does not have are empty.
enum bs_event_text : uint8_t {
    BS_TEXT_DIRECTORY, // that relative paths start from
    BS_TEXT_PATH,      // the file; for a compiler, the value of -o; for Ninja, its program
    BS_TEXT_PROGRAM,   // a file name: that of the program or of an interpreter's script
    BS_TEXT_SOURCE,    // for a compiler with exactly one source file
    BS_TEXT_COUNT
};

// A number that is not known is -1.
struct bs_event {
    uint32_t magic;
    uint16_t length; // with its texts
    enum bs_event_kind kind;
    uint8_t program_flags;
    // A process that was forked and has not executed a program counts as the one that it came from.
    int32_t pid;
    int32_t parent_pid;
    int64_t time_us; // since the epoch
    union {
        struct {
            int64_t inherited_rss_bytes; // the kernel reports at least this as the peak
            uint64_t input_key;          // of its standard streams, or 0 if they are no files
            uint64_t output_key;
        } program;
        struct {
            int64_t cpu_us; // with that of the children that it waited for
            int64_t own_cpu_us;
            int64_t peak_rss_bytes;
            int64_t wait_status;
        } end;
        struct {
            uint64_t key;
            int64_t modified_us;
        } file;
    };
};
