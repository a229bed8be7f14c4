// Reads static libraries: the GNU, thin and BSD variants of ar's format. libelf reads only the
// first.
//
//     archive := ("!<arch>\n" | "!<thin>\n") member*
//     member  := name[16] date[12] uid[6] gid[6] mode[8] size[10] "`\n" data, padded to 2 bytes
//
// The member "/" or "/SYM64/" is the symbol index, and "//" holds the long names that "/OFFSET"
// refers to. BSD's "#1/LENGTH" puts the name before the data. A thin archive omits the data of
// ordinary members, whose names are paths.
#pragma once

#include "elf/elf_file.h"

struct bs_archive_member {
    bs_string_id name;
    size_t header_offset;
    const char *bytes; // null in a thin archive
    size_t length;
};

struct bs_archive {
    bs_string_id path;
    struct bs_elf file;
    bool is_thin;
    struct bs_archive_member *members; // an array, by header_offset
    struct bs_archive_member index;    // its bytes are null if there is none
};

bool bs_has_archive_magic(const char *bytes, size_t length);

// Returns false if the file is not an archive, and on an error.
bool bs_open_archive(bs_string_id path, struct bs_archive *archive, struct bs_error *error);
// The same with only its first members, since finding each touches another page of the file.
bool bs_open_archive_start(bs_string_id path, ptrdiff_t max_member_count,
                           struct bs_archive *archive, struct bs_error *error);
// The same for a file that is open, which it takes over.
bool bs_read_archive(struct bs_elf file, struct bs_archive *archive);
void bs_close_archive(struct bs_archive *archive);

// The caller closes it. Its handle is null if the member is empty or, in a thin archive, missing.
struct bs_elf bs_open_archive_member(const struct bs_archive *archive, ptrdiff_t member_index);

// The same with an error of its own, so that threads can read the members of one archive.
struct bs_elf bs_open_member_with_error(const struct bs_archive *archive, ptrdiff_t member_index,
                                        struct bs_error *error);

// The absolute path of a thin archive's member.
bs_string_id bs_get_thin_member_path(const struct bs_archive *archive, ptrdiff_t member_index);

struct bs_archive_symbol {
    const char *name; // valid while the archive is open
    ptrdiff_t member_index;
};

// The entries of the symbol index, as an array that the caller frees.
struct bs_archive_symbol *bs_read_archive_index(const struct bs_archive *archive);
