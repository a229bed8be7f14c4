#include "references/object_summary.h"

#include "elf/owners.h"
#include "model/safe_names.h"
#include "references/object_sections.h"
#include "util/array.h"

#include <string.h>

// What a symbol of the object stands for in a relocation.
struct target {
    uint64_t key;
    uint64_t offset;
    int32_t section;
    int32_t definition;
    bool is_undefined;
    bool is_weak;
    ptrdiff_t last_referrer; // so that a function's calls of one symbol make one reference
};

struct summarizer {
    struct bs_object_summary summary;
    struct bs_elf elf;
    GElf_Ehdr header;
    struct bs_elf_section *elf_sections; // an array, by index
    int32_t *section_indexes;            // likewise: in the summary, or -1
    int32_t *first_definitions; // an array, by section in the summary, and one more for the end
    struct bs_elf_symbols symbols;
    struct target *targets; // an array, by symbol
};

static int32_t get_section_index(const struct summarizer *summarizer, size_t elf_index) {
    return elf_index < arrlenu(summarizer->section_indexes) ? summarizer->section_indexes[elf_index]
                                                            : -1;
}

static bool is_unwind_table(const struct bs_elf_section *section) {
    return strcmp(section->name, ".eh_frame") == 0;
}

static void read_sections(struct summarizer *summarizer) {
    arrput(summarizer->elf_sections, (struct bs_elf_section){.name = ""});
    arrput(summarizer->section_indexes, -1);
    for (struct bs_elf_section section = {}; bs_elf_next_section(summarizer->elf, &section);) {
        const bool is_loaded = (section.header.sh_flags & SHF_ALLOC) && !is_unwind_table(&section);
        arrput(summarizer->elf_sections, section);
        arrput(summarizer->section_indexes,
               is_loaded ? (int32_t)arrlen(summarizer->summary.sections) : -1);
        if (is_loaded)
            arrput(summarizer->summary.sections, bs_describe_section(&section));
    }
}

struct placed_name {
    struct bs_object_definition definition;
    size_t symbol_index;
};

static int compare_definitions(const void *first, const void *second) {
    const struct bs_object_definition *left = first;
    const struct bs_object_definition *right = second;
    int order = bs_order(left->section, right->section);
    order = order ? order : bs_order(left->offset, right->offset);
    return order ? order : bs_order(left->bytes, right->bytes);
}

static void add_definitions(struct summarizer *summarizer, struct placed_name *placed,
                            bool keeps_names) {
    struct bs_object_summary *summary = &summarizer->summary;
    bs_sort(placed, compare_definitions);
    bs_each (entry, placed) {
        if (entry == placed || compare_definitions(entry - 1, entry))
            arrput(summary->definitions, entry->definition);
        const struct bs_elf_symbol symbol =
            bs_elf_get_symbol(&summarizer->symbols, entry->symbol_index);
        struct target *target = &summarizer->targets[entry->symbol_index];
        target->definition = (int32_t)arrlen(summary->definitions) - 1;
        arrput(summary->names,
               ((struct bs_object_name){target->key ? target->key : bs_get_symbol_key(symbol.name),
                                        keeps_names ? bs_intern_symbol_name(symbol.name) : nullptr,
                                        target->definition, (uint8_t)symbol.binding}));
    }
}

static void read_symbols(struct summarizer *summarizer, bool keeps_names) {
    summarizer->symbols = bs_elf_read_symbols(summarizer->elf, SHT_SYMTAB);
    BS_AUTO_ARRAY struct placed_name *placed = nullptr;
    for (size_t i = 0; i < summarizer->symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&summarizer->symbols, i);
        const bool is_global = symbol.binding != STB_LOCAL;
        const struct target target = {is_global ? bs_get_symbol_key(symbol.name) : 0,
                                      symbol.address,
                                      get_section_index(summarizer, symbol.section),
                                      -1,
                                      !symbol.defined,
                                      !symbol.defined && symbol.binding == STB_WEAK,
                                      -1};
        arrput(summarizer->targets, target);
        if (target.section >= 0 && symbol.type != STT_SECTION && (is_global || symbol.bytes))
            arrput(placed,
                   ((struct placed_name){{target.section, symbol.address, symbol.bytes}, i}));
        if (is_global && target.is_undefined && !target.is_weak)
            arrput(summarizer->summary.references,
                   ((struct bs_object_reference){-1, -1, 0, -1, -1, true, .key = target.key}));
    }
    add_definitions(summarizer, placed, keeps_names);
    const struct bs_object_summary *summary = &summarizer->summary;
    for (int32_t section = 0, index = 0; section <= arrlen(summary->sections); section++) {
        while (index < arrlen(summary->definitions) &&
               summary->definitions[index].section < section)
            index++;
        arrput(summarizer->first_definitions, index);
    }
}

// The definition that covers the offset, or -1.
static int32_t find_definition(const struct summarizer *summarizer, int32_t section,
                               uint64_t offset) {
    const struct bs_object_definition *definitions = summarizer->summary.definitions;
    const ptrdiff_t first = summarizer->first_definitions[section];
    const ptrdiff_t found = bs_find_partition(i, first, summarizer->first_definitions[section + 1],
                                              definitions[i].offset <= offset) -
                            1;
    return found >= first && offset - definitions[found].offset < definitions[found].bytes
               ? (int32_t)found
               : -1;
}

// Gives false past the end of the section's content.
static bool read_word(const struct summarizer *summarizer, const Elf_Data *content, uint64_t offset,
                      uint32_t *word) {
    if (!content || !content->d_buf || content->d_size < sizeof *word ||
        offset > content->d_size - sizeof *word)
        return false;
    memcpy(word, (const char *)content->d_buf + offset, sizeof *word);
    if ((summarizer->header.e_ident[EI_DATA] == ELFDATA2MSB) != (BYTE_ORDER == BIG_ENDIAN))
        *word = __builtin_bswap32(*word);
    return true;
}

struct relocation {
    GElf_Rela entry;
    bool has_addend;
};

// On 32-bit Arm and x86 the addend is in the relocated bytes, where only a plain word's is read.
static bool get_relocation(const struct summarizer *summarizer, Elf_Data *entries,
                           const Elf_Data *content, int index, struct relocation *relocation) {
    relocation->has_addend = entries && entries->d_type == ELF_T_RELA;
    if (relocation->has_addend)
        return gelf_getrela(entries, index, &relocation->entry);
    GElf_Rel plain;
    if (!entries || !gelf_getrel(entries, index, &plain))
        return false;
    const unsigned machine = summarizer->header.e_machine;
    const uint64_t type = GELF_R_TYPE(plain.r_info);
    uint32_t word = 0;
    relocation->has_addend = ((machine == EM_ARM && type == R_ARM_ABS32) ||
                              (machine == EM_386 && (type == R_386_32 || type == R_386_GOTOFF))) &&
                             read_word(summarizer, content, plain.r_offset, &word);
    relocation->entry = (GElf_Rela){plain.r_offset, plain.r_info, word};
    return true;
}

// An assembler refers to a local by its section and an offset. On x86-64 a relative one counts from
// the end of the instruction, which is 4 to 8 bytes after the relocation, so it can leave the
// definition open.
static int32_t find_local_target(const struct summarizer *summarizer, int32_t from_section,
                                 const struct target *target, const struct relocation *relocation) {
    const struct bs_object_summary *summary = &summarizer->summary;
    if (target->definition >= 0 || target->section < 0 || !relocation->has_addend)
        return target->definition;
    const uint64_t offset = target->offset + (uint64_t)relocation->entry.r_addend;
    const uint64_t type = GELF_R_TYPE(relocation->entry.r_info);
    if (summarizer->header.e_machine != EM_X86_64 ||
        (type != R_X86_64_PC32 && type != R_X86_64_PLT32))
        return find_definition(summarizer, target->section, offset);
    if (summary->sections[from_section].area != BS_AREA_CODE)
        return -1;
    const int32_t nearest = find_definition(summarizer, target->section, offset + 4);
    const int32_t farthest = find_definition(summarizer, target->section, offset + 8);
    if (nearest < 0)
        return farthest;
    return farthest < 0 || nearest == farthest || summary->definitions[nearest].offset == offset + 4
               ? nearest
               : -1;
}

// `has_position` is false if the relocation is in another section than `from_section`.
static void add_reference(struct summarizer *summarizer, int32_t from_section,
                          const struct relocation *relocation, bool has_position) {
    struct bs_object_summary *summary = &summarizer->summary;
    const size_t symbol = GELF_R_SYM(relocation->entry.r_info);
    struct target *target =
        symbol < arrlenu(summarizer->targets) ? &summarizer->targets[symbol] : nullptr;
    if (!target || from_section < 0 || (!target->key && target->section < 0))
        return;
    const uint64_t position = relocation->entry.r_offset;
    const int32_t from = has_position ? find_definition(summarizer, from_section, position) : -1;
    const ptrdiff_t referrer = from >= 0 ? from : arrlen(summary->definitions) + from_section;
    if (target->key && target->last_referrer == referrer)
        return;
    target->last_referrer = referrer;
    arrput(summary->references,
           ((struct bs_object_reference){
               from_section, from,
               from < 0 ? 0 : (uint32_t)(position - summary->definitions[from].offset),
               target->section,
               target->key ? -1 : find_local_target(summarizer, from_section, target, relocation),
               target->is_undefined, target->is_weak, target->key}));
}

// A table is a series of CIEs and FDEs, each after its length. An FDE's first relocation names its
// code, and the rest its exception table. It refers back to a CIE, whose relocation names the
// personality routine.
static void read_unwind_table(struct summarizer *summarizer, Elf_Data *entries,
                              const Elf_Data *content) {
    struct bs_hash_map personalities = {}; // a relocation's index, by the end of its CIE's length
    int index = 0;
    struct relocation relocation;
    uint32_t length = 0;
    uint32_t cie_distance = 0;
    for (uint64_t start = 0; read_word(summarizer, content, start, &length) && length &&
                             read_word(summarizer, content, start + 4, &cie_distance);
         start += 4 + (uint64_t)length) {
        int32_t code = -1;
        for (; get_relocation(summarizer, entries, content, index, &relocation) &&
               relocation.entry.r_offset < start + 4 + length;
             index++) {
            const size_t symbol = GELF_R_SYM(relocation.entry.r_info);
            if (!cie_distance)
                bs_map_set(&personalities, start + 4, index);
            else if (relocation.entry.r_offset == start + 8 &&
                     symbol < arrlenu(summarizer->targets))
                code = summarizer->targets[symbol].section;
            else
                add_reference(summarizer, code, &relocation, false);
        }
        if (code < 0)
            continue;
        struct bs_object_section *section = &summarizer->summary.sections[code];
        section->bytes += 4 + (int64_t)length;
        section->unwind_bytes += 4 + (int64_t)length;
        section->unwind_entry_count++;
        const ptrdiff_t personality = bs_map_find(&personalities, start + 8 - cie_distance);
        if (personality >= 0 &&
            get_relocation(summarizer, entries, content, (int)personality, &relocation))
            add_reference(summarizer, code, &relocation, false);
    }
    bs_map_free(&personalities);
}

static void read_relocations(struct summarizer *summarizer, const struct bs_elf_section *table) {
    const size_t owner_index = table->header.sh_info;
    if (!owner_index || owner_index >= arrlenu(summarizer->elf_sections))
        return;
    const struct bs_elf_section *owner = &summarizer->elf_sections[owner_index];
    const int32_t section = get_section_index(summarizer, owner_index);
    if (section < 0 && !is_unwind_table(owner))
        return;
    Elf_Data *entries = elf_getdata(table->handle, nullptr);
    const Elf_Data *content = section < 0 || table->header.sh_type == SHT_REL
                                  ? elf_rawdata(owner->handle, nullptr)
                                  : nullptr;
    if (section < 0) {
        read_unwind_table(summarizer, entries, content);
        return;
    }
    struct relocation relocation;
    struct bs_object_section *row = &summarizer->summary.sections[section];
    for (int i = 0; get_relocation(summarizer, entries, content, i, &relocation); i++) {
        add_reference(summarizer, section, &relocation, true);
        row->pointer_count += row->is_writable;
    }
}

static void tie_sections(struct summarizer *summarizer, int32_t from, int32_t to) {
    if (from >= 0 && to >= 0 && from != to)
        arrput(summarizer->summary.references, ((struct bs_object_reference){from, -1, 0, to, -1}));
}

// The sections of a group stay or go together.
static void read_group(struct summarizer *summarizer, const struct bs_elf_section *group) {
    const Elf_Data *content = elf_rawdata(group->handle, nullptr);
    uint32_t flags = 0;
    if (!read_word(summarizer, content, 0, &flags) ||
        group->header.sh_info >= arrlenu(summarizer->targets))
        return;
    uint64_t key = summarizer->targets[group->header.sh_info].key;
    const char *signature =
        key ? "" : bs_elf_get_symbol(&summarizer->symbols, group->header.sh_info).name;
    key = *signature ? bs_get_symbol_key(signature) : key;
    int32_t first = -1;
    uint32_t member = 0;
    for (uint64_t offset = sizeof flags; read_word(summarizer, content, offset, &member);
         offset += sizeof member) {
        const int32_t section = get_section_index(summarizer, member);
        if (section < 0)
            continue;
        summarizer->summary.sections[section].group_key = flags & GRP_COMDAT ? key : 0;
        tie_sections(summarizer, first, section);
        tie_sections(summarizer, section, first);
        first = first < 0 ? section : first;
    }
}

struct bs_object_summary bs_summarize_object(struct bs_elf object, bool keeps_names) {
    enum { SHT_LLVM_CREL = 0x40000014 };
    struct summarizer summarizer = {{.modified_us = object.modified_us}, object};
    if (elf_kind(object.handle) != ELF_K_ELF || !gelf_getehdr(object.handle, &summarizer.header))
        return summarizer.summary;
    read_sections(&summarizer);
    read_symbols(&summarizer, keeps_names);
    bool has_compact_relocations = false;
    ptrdiff_t next_definition = 0;
    bs_each (section, summarizer.elf_sections) {
        const GElf_Shdr *header = &section->header;
        const int32_t index = summarizer.section_indexes[section - summarizer.elf_sections];
        if (index >= 0)
            bs_measure_unnamed_bytes(&summarizer.summary, index, section, &next_definition);
        has_compact_relocations |= header->sh_type == SHT_LLVM_CREL;
        if (header->sh_type == SHT_RELA || header->sh_type == SHT_REL)
            read_relocations(&summarizer, section);
        else if (header->sh_type == SHT_GROUP)
            read_group(&summarizer, section);
        else if (header->sh_flags & SHF_LINK_ORDER)
            tie_sections(&summarizer, get_section_index(&summarizer, header->sh_link), index);
    }
    summarizer.summary.is_complete = !has_compact_relocations && !bs_has_error(object.error);
    arrfree(summarizer.elf_sections);
    arrfree(summarizer.section_indexes);
    arrfree(summarizer.targets);
    arrfree(summarizer.first_definitions);
    return summarizer.summary;
}

void bs_free_object_summary(struct bs_object_summary *summary) {
    arrfree(summary->sections);
    arrfree(summary->definitions);
    arrfree(summary->names);
    arrfree(summary->pieces);
    arrfree(summary->references);
}
