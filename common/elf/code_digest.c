#include "elf/code_digest.h"

#include "elf/object.h"
#include "util/array.h"
#include "util/hash_map.h"

#include <ctype.h>
#include <xxhash.h>

struct digester {
    struct bs_elf elf;
    struct bs_elf_symbols symbols;
    const char **section_names; // an array, by index
    uint64_t *section_hashes;   // likewise; 0 for a section that is left out
};

static uint64_t hash_text(const char *text, bool keeps_digits) {
    uint64_t hash = 0;
    for (const char *at = text; *at; at++)
        if (keeps_digits || !isdigit((unsigned char)*at))
            hash = bs_combine_keys(hash, (unsigned char)*at);
    return hash;
}

// All functions share these, and each adds its constants as it is emitted.
static bool is_constant_pool(const char *name) {
    return bs_matches_any(name, ".rodata .rodata.str* .rodata.cst*");
}

static uint64_t hash_content(const struct bs_elf_section *section) {
    const Elf_Data *data =
        section->header.sh_type == SHT_NOBITS ? nullptr : elf_rawdata(section->handle, nullptr);
    if (!data || !data->d_buf)
        return bs_combine_keys(section->header.sh_size, 1);
    if (!is_constant_pool(section->name))
        return XXH3_64bits(data->d_buf, data->d_size);
    uint64_t sum = 1;
    const char *const end = (const char *)data->d_buf + data->d_size;
    for (const char *at = data->d_buf; at < end; at++) {
        const size_t length = strnlen(at, (size_t)(end - at));
        sum += length ? XXH3_64bits(at, length) : 0;
        at += length - (at + length == end);
    }
    return sum;
}

// An offset into a pool depends on the order of emission, so it is left out.
static uint64_t hash_target(const struct digester *digester, const GElf_Rela *relocation) {
    const size_t index = GELF_R_SYM(relocation->r_info);
    if (!index || index >= digester->symbols.count)
        return (uint64_t)relocation->r_addend;
    const struct bs_elf_symbol symbol = bs_elf_get_symbol(&digester->symbols, index);
    if (symbol.binding != STB_LOCAL || symbol.section >= arrlenu(digester->section_names))
        return bs_combine_keys(hash_text(symbol.name, true), (uint64_t)relocation->r_addend);
    const char *section = digester->section_names[symbol.section];
    return is_constant_pool(section)
               ? 1
               : bs_combine_keys(hash_text(section, false),
                                 symbol.address + (uint64_t)relocation->r_addend);
}

static uint64_t hash_relocations(const struct digester *digester,
                                 const struct bs_elf_section *section) {
    Elf_Data *entries = elf_getdata(section->handle, nullptr);
    uint64_t sum = 0;
    for (int i = 0; entries; i++) {
        GElf_Rela relocation = {};
        GElf_Rel plain;
        if (section->header.sh_type == SHT_REL ? !gelf_getrel(entries, i, &plain)
                                               : !gelf_getrela(entries, i, &relocation))
            break;
        if (section->header.sh_type == SHT_REL)
            relocation = (GElf_Rela){plain.r_offset, plain.r_info};
        const bool is_in_pool = is_constant_pool(digester->section_names[section->header.sh_info]);
        sum += bs_combine_keys(
            bs_combine_keys(is_in_pool ? 0 : relocation.r_offset, GELF_R_TYPE(relocation.r_info)),
            hash_target(digester, &relocation));
    }
    return sum;
}

static uint64_t digest_sections(struct digester *digester) {
    arrput(digester->section_names, "");
    arrput(digester->section_hashes, 0);
    for (struct bs_elf_section section = {}; bs_elf_next_section(digester->elf, &section);) {
        const bool is_compared =
            (section.header.sh_flags & SHF_ALLOC) && section.header.sh_size &&
            !bs_matches_any(section.name, ".eh_frame .sframe .gcc_except_table* .ARM.ex* .note*");
        arrput(digester->section_names, section.name);
        arrput(digester->section_hashes,
               is_compared ? hash_content(&section) + hash_text(section.name, false) : 0);
    }
    for (struct bs_elf_section section = {}; bs_elf_next_section(digester->elf, &section);) {
        const GElf_Shdr *header = &section.header;
        if ((header->sh_type == SHT_RELA || header->sh_type == SHT_REL) &&
            header->sh_info < arrlenu(digester->section_hashes) &&
            digester->section_hashes[header->sh_info])
            digester->section_hashes[header->sh_info] += hash_relocations(digester, &section);
    }
    uint64_t sum = 0;
    bs_each (hash, digester->section_hashes)
        sum += *hash ? bs_combine_keys(*hash, 0) : 0;
    for (size_t i = 1; i < digester->symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&digester->symbols, i);
        sum += symbol.binding != STB_LOCAL && symbol.defined
                   ? bs_combine_keys(hash_text(symbol.name, true), symbol.hidden)
                   : 0;
    }
    return sum | 1U;
}

uint64_t bs_digest_code(bs_string_id path, struct bs_error *error) {
    struct digester digester = {bs_elf_open(path, error)};
    uint64_t digest = 0;
    if (bs_is_object(digester.elf) && !bs_read_object_facts(digester.elf).intermediate) {
        digester.symbols = bs_elf_read_symbols(digester.elf, SHT_SYMTAB);
        digest = digest_sections(&digester);
    }
    bs_close_elf(digester.elf);
    arrfree(digester.section_names);
    arrfree(digester.section_hashes);
    return bs_has_error(error) ? 0 : digest;
}
