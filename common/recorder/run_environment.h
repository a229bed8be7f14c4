// What `buildstats run` tells the processes of a build.
#pragma once

#define BS_RUN_RECORDS "BUILDSTATS_RUN_RECORDS" // the directory for records
#define BS_RUN_ROOT "BUILDSTATS_RUN_ROOT" // paths under this directory are stored relative to it
#define BS_RUN_ID \
    "BUILDSTATS_RUN_ID" // its start in hexadecimal microseconds, "-" and more; unset when no report
                        // follows
#define BS_RUN_MODULES "BUILDSTATS_RUN_MODULES" // the directory of the adapters
#define BS_RUN_TIMELINE "BUILDSTATS_RUN_TIMELINE"
#define BS_RUN_REMARKS "BUILDSTATS_RUN_REMARKS"
#define BS_RUN_LINK "BUILDSTATS_RUN_LINK"   // set inside a linker, for its LTO children
#define BS_RUN_IMAGE "BUILDSTATS_RUN_IMAGE" // likewise, the file being linked

// For `optimize`: a directory of files that are read in place of others, each named after the key
// of the file that it replaces (process_log.h).
#define BS_RUN_OVERLAY "BUILDSTATS_RUN_OVERLAY"
#define BS_OVERLAY_FORMAT "%s/%llx"

// For `upload` alone. It is never handed on.
#define BS_TOKEN_VARIABLE "BUILDSTATS_TOKEN"

// Working files among the records, each followed by the run's id.
#define BS_WARNINGS_PREFIX ".warnings-" // each is a kind below, a text and a NUL
#define BS_REPLACED_PREFIX ".replaced-" // a record whose output the same run built again

#define BS_PENDING_RECORD_PREFIX ".draft-" // a record that waits for the assembler

enum : char {
    BS_COMPILE_WARNING = 'c',
    BS_LINK_WARNING = 'l',
    BS_ADAPTER_REQUEST = 'a', // its text is the path of a compiler that lacks an adapter
};
