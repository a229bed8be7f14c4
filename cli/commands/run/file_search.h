// Finds the files that a build may have moved or copied an image to.
#pragma once

#include "util/hash_map.h"
#include "util/string_id.h"

struct bs_file_search {
    int64_t since_us;           // a file or directory that has not changed since then is skipped
    bool includes_objects;      // relocatable files
    struct bs_hash_map skipped; // absolute paths; the search adds the directories that it visits
    bs_string_id *paths;        // an array of the ELF files and archives that were found
};

// Follows no symbolic link, and stays on the file system of `directory`.
void bs_search_changed_files(struct bs_file_search *search, bs_string_id directory);
