// Identifies an object file by its content.
#pragma once

#include "elf/elf_file.h"
#include "model/model.h"

struct bs_object_facts {
    int64_t digest;
    int64_t bytes;
    int64_t area_bytes[BS_AREA_COUNT];
    bool intermediate;     // holds IR for LTO
    bool has_machine_code; // false if it holds only IR
};

// The digest covers code, data and global symbols' names, but not debug info or local symbols.
// So it survives strip, the objcopy behind -gsplit-dwarf, and an embedded record.
struct bs_object_facts bs_read_object_facts(struct bs_elf elf);

// A relocatable ELF file, or bitcode.
bool bs_is_object(struct bs_elf file);

void bs_set_object_facts(struct bs_object *object, const struct bs_object_facts *facts);

// Fills in the digest and sizes from the file at `file`.
bool bs_measure_object(struct bs_object *object, bs_string_id file, struct bs_error *error);
