#include "elf/object.h"

#include "elf/areas.h"
#include "elf/bitcode.h"
#include "util/hash_map.h"

#include <string.h>
#include <sys/param.h>
#include <xxhash.h>

// A sum, since objcopy and strip may reorder symbols and sections.
static uint64_t hash_global_names(struct bs_elf elf) {
    const struct bs_elf_symbols symbols = bs_elf_read_symbols(elf, SHT_SYMTAB);
    uint64_t sum = 0;
    for (size_t i = 1; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
        if (symbol.binding != STB_LOCAL && symbol.defined)
            sum += XXH3_64bits(symbol.name, strlen(symbol.name));
    }
    return sum;
}

struct bs_object_facts bs_read_object_facts(struct bs_elf elf) {
    size_t length = 0;
    const char *bytes = elf_rawfile(elf.handle, &length);
    struct bs_object_facts facts = {.bytes = (int64_t)length};
    const uint64_t max_section_bytes = UINT64_C(1) << 40U;
    uint64_t hash = 0;
    if (elf_kind(elf.handle) != ELF_K_ELF) {
        facts.intermediate = true;
        hash = XXH3_64bits(bytes, length);
    } else {
        for (struct bs_elf_section section = {}; bs_elf_next_section(elf, &section);) {
            const GElf_Shdr *header = &section.header;
            const enum bs_area area = bs_get_area(&section);
            const bool annex = area == BS_AREA_OTHER && header->sh_type == SHT_PROGBITS;
            const bool lto = annex && bs_starts_with(section.name, ".gnu.lto_");
            facts.intermediate |= lto;
            facts.area_bytes[area] += (int64_t)MIN(header->sh_size, max_section_bytes);
            if (area == BS_AREA_BSS)
                hash += header->sh_size;
            if ((area != BS_AREA_CODE && area != BS_AREA_DATA && !lto) || !header->sh_size ||
                header->sh_offset > length || header->sh_size > length - header->sh_offset)
                continue;
            hash += XXH3_64bits(bytes + header->sh_offset, header->sh_size);
        }
        hash = bs_combine_keys(hash, hash_global_names(elf));
    }
    const int64_t *areas = facts.area_bytes;
    facts.has_machine_code =
        !facts.intermediate || areas[BS_AREA_CODE] || areas[BS_AREA_DATA] || areas[BS_AREA_BSS];
    facts.digest = bs_hash_to_digest(hash);
    return facts;
}

bool bs_is_object(struct bs_elf file) {
    GElf_Ehdr header;
    return elf_kind(file.handle) == ELF_K_ELF
               ? gelf_getehdr(file.handle, &header) && header.e_type == ET_REL
               : bs_is_bitcode(file);
}

void bs_set_object_facts(struct bs_object *object, const struct bs_object_facts *facts) {
    const int64_t *areas = facts->has_machine_code ? facts->area_bytes : nullptr;
    object->digest = facts->digest;
    object->bytes = facts->bytes;
    object->code_bytes = areas ? areas[BS_AREA_CODE] : BS_UNAVAILABLE;
    object->data_bytes = areas ? areas[BS_AREA_DATA] : BS_UNAVAILABLE;
    object->bss_bytes = areas ? areas[BS_AREA_BSS] : BS_UNAVAILABLE;
}

bool bs_measure_object(struct bs_object *object, bs_string_id file, struct bs_error *error) {
    struct bs_elf elf = bs_elf_open(file, error);
    const struct bs_object_facts facts = bs_read_object_facts(elf);
    bs_close_elf(elf);
    if (bs_has_error(error))
        return false;
    bs_set_object_facts(object, &facts);
    return true;
}
