// The end of a successful compile: writes the unit's record, and any formats that were asked for.
#pragma once

#include "model/model.h"
#include "recorder/settings.h"

// Its paths are escaped (bs_escape_path).
struct bs_product {
    // What the compile makes. For a temporary object, a name beside the image that stands for it.
    const char *name;
    // The finished object. Null for other products, and while an assembler has yet to make it.
    const char *file;
    // The file or pipe that an assembler will read, or null.
    const char *assembly;
    // Where that assembly is held meanwhile, if not there.
    const char *assembly_text;
    // Assembles a copy of the object to come from `preview_input`, in a scratch directory that the
    // caller
    // removes. May be null.
    bs_string_id (*preview)(const char *assembly, struct bs_error *error);
    const char *preview_input;
};

// Whether a compile of `source` into `output` is worth recording.
bool bs_should_record(const char *source, const char *output);

// Takes over the unit.
void bs_publish_unit(const struct bs_settings *settings, struct bs_unit unit,
                     const struct bs_product *product);
