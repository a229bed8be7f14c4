// Identifies a linked file or a static library by its content, through renames, strip and objcopy.
#pragma once

#include "elf/elf_file.h"
#include "model/model.h"

// The digests cover the sections of code and of data, which those tools keep. For a static library
// they cover its members. Both are unavailable for any other kind of file.
struct bs_content bs_read_file_content(bs_string_id path, struct bs_error *error);
struct bs_content bs_read_elf_content(struct bs_elf file);

// Adds one member of a static library.
void bs_add_member_content(struct bs_content *content, int64_t member_digest);

static inline bool bs_is_same_content(struct bs_content first, struct bs_content second) {
    return first.code_digest >= 0 && first.code_digest == second.code_digest &&
           first.data_digest == second.data_digest;
}

// A digest of the file's inode, size and change time, or unavailable if it is not a regular file.
// While it stays the same, so does the content, which then need not be read. A different one proves
// nothing.
int64_t bs_get_file_stamp(bs_string_id path);
