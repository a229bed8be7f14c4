// Finds the files that a link's operands stand for: it searches for libraries, and reads scripts.
#pragma once

#include "binutils/link_command.h"
#include "util/error.h"
#include "util/string_id.h"

enum bs_link_file_kind : uint8_t {
    BS_FILE_MISSING,
    BS_FILE_OBJECT, // ELF or bitcode
    BS_FILE_ARCHIVE,
    BS_FILE_SHARED_LIBRARY,
    BS_FILE_OTHER, // a script, or a file of another format
    BS_FILE_GROUP_START,
    BS_FILE_GROUP_END,
};

struct bs_link_file {
    enum bs_link_file_kind kind;
    struct bs_link_mode mode;
    bs_string_id path; // absolute
};

// Classifies a file by its first bytes.
enum bs_link_file_kind bs_get_link_file_kind(const char *path);

// The first object that the command line names, or null.
const char *bs_find_first_object(const struct bs_link_command *command);

// Returns an array in link order, without the scripts. Adds the scripts' symbols and directories to
// `command`. Libraries for another machine than that of `image` are skipped, as linkers do. If
// `image` is null, the first object on the command line gives the machine. Sets `error` if a file
// is not found.
struct bs_link_file *bs_find_link_files(struct bs_link_command *command, bs_string_id image,
                                        struct bs_error *error);
