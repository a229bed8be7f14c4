// A record carried inside an object, where no linker copies it into an image.
#pragma once

#include "elf/elf_file.h"

// Appends the directives that make the section to a file or pipe of assembly.
bool bs_embed_in_assembly(const char *path, const char *record, size_t length,
                          struct bs_error *error);

// Adds the record to a finished ELF or bitcode file.
bool bs_embed_in_object(bs_string_id path, const char *record, size_t length,
                        struct bs_error *error);

// The object's record, valid while it is open, or null. `ld -r` joins those of its inputs, each of
// which ends with a NUL.
const char *bs_read_embedded_records(struct bs_elf object, size_t *length);
