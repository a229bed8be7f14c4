// The formats of `export`. A new one needs a writer and a row in formats.c.
#pragma once

#include "export/metrics/scope.h"
#include "util/file.h"

enum bs_reach : uint8_t {
    BS_OF_BUILD,     // of the whole build, unless --image narrows it
    BS_OF_ANY,       // of the only image if there is just one, and otherwise of the whole build
    BS_OF_ONE_IMAGE, // a file for each image
};

struct bs_export_format {
    const char *name;
    const char *suffix; // follows the image's name, or "build", in a directory
    enum bs_reach reach;
    bs_writer *write; // gets a struct bs_export
    bool binary;
};

// Ends with one that has no name.
extern const struct bs_export_format bs_export_formats[];

// Exits, with the names that there are, on any other.
const struct bs_export_format *bs_find_export_format(const char *name);

// The path of the scope's file in `directory`.
bs_string_id bs_get_export_path(bs_string_id directory, const struct bs_export_format *format,
                                const struct bs_export *request);
