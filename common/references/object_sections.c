#include "references/object_sections.h"

#include "elf/areas.h"
#include "elf/owners.h"
#include "util/array.h"

#include <string.h>
#include <sys/param.h>

// Returns null if none of `prefixes` starts the name.
static const char *find_prefix(const char *name, const char *const *prefixes) {
    while (*prefixes && !bs_starts_with(name, *prefixes))
        prefixes++;
    return *prefixes;
}

static const char *const standard_prefixes[] = {
    ".text",      ".rodata", ".data.rel.ro", ".data", ".bss",     ".gcc_except_table",
    ".tdata",     ".tbss",   ".sdata",       ".sbss", ".srodata", ".ARM.exidx",
    ".ARM.extab", ".sframe", ".note",        nullptr};
static const char *const kept_prefixes[] = {".init_array", ".fini_array", ".preinit_array",
                                            ".ctors",      ".dtors",      nullptr};

uint64_t bs_get_family_key(const char *section_name) {
    const char *prefix = find_prefix(section_name, standard_prefixes);
    prefix = prefix ? prefix : find_prefix(section_name, kept_prefixes);
    return bs_get_symbol_key(prefix ? prefix : section_name);
}

uint64_t bs_hash_piece(const char *bytes, size_t length) {
    return bs_hash_symbol_name(bytes, length);
}

static const uint64_t max_section_bytes = UINT64_C(1) << 40U;

struct bs_object_section bs_describe_section(const struct bs_elf_section *section) {
    const GElf_Shdr *header = &section->header;
    const uint64_t alignment = MAX(MIN(header->sh_addralign, max_section_bytes), 1);
    const bool is_custom = !find_prefix(section->name, standard_prefixes);
    return (struct bs_object_section){
        .bytes = (int64_t)roundup(MIN(header->sh_size, max_section_bytes), alignment),
        .family_key = bs_get_family_key(section->name),
        .area = bs_get_area(section),
        .is_stored = header->sh_type != SHT_NOBITS && header->sh_type != SHT_NOTE,
        .is_writable = header->sh_flags & SHF_WRITE,
        .is_kept = (header->sh_flags & SHF_GNU_RETAIN) ||
                   (is_custom && (find_prefix(section->name, kept_prefixes) ||
                                  bs_matches_any(section->name, ".init .fini"))),
        .is_custom = is_custom};
}

static bool is_terminator(const char *character, size_t width) {
    return !*character && memcmp(character, character + 1, width - 1) == 0;
}

static void add_pieces(struct bs_object_summary *summary, int32_t index,
                       const struct bs_elf_section *section) {
    const Elf_Data *content = elf_rawdata(section->handle, nullptr);
    const size_t width = section->header.sh_entsize;
    const bool has_strings = section->header.sh_flags & SHF_STRINGS;
    if (!content || !content->d_buf || content->d_size > INT32_MAX)
        return;
    const char *bytes = content->d_buf;
    for (size_t start = 0, end = width; end <= content->d_size; end += width) {
        if (has_strings && !is_terminator(bytes + end - width, width))
            continue;
        // An empty string is mostly the padding before an aligned one.
        if (!has_strings || end - start > width)
            arrput(summary->pieces,
                   ((struct bs_object_piece){bs_hash_piece(bytes + start, end - start), index,
                                             (uint32_t)(end - start) & INT32_MAX,
                                             has_strings && width == 1}));
        start = end;
    }
}

void bs_measure_unnamed_bytes(struct bs_object_summary *summary, int32_t index,
                              const struct bs_elf_section *section, ptrdiff_t *next_definition) {
    const uint64_t section_bytes = MIN(section->header.sh_size, max_section_bytes);
    uint64_t covered_end = 0;
    uint64_t unnamed_bytes = 0;
    for (; *next_definition < arrlen(summary->definitions) &&
           summary->definitions[*next_definition].section == index;
         ++*next_definition) {
        const struct bs_object_definition *definition = &summary->definitions[*next_definition];
        if (!definition->bytes || definition->offset >= section_bytes)
            continue;
        const uint64_t gap = definition->offset - MIN(definition->offset, covered_end);
        // The image counts such a gap as padding.
        if (!covered_end ||
            gap >= MIN(definition->offset & -definition->offset, section->header.sh_addralign))
            unnamed_bytes += gap;
        covered_end =
            MAX(covered_end,
                definition->offset + MIN(definition->bytes, section_bytes - definition->offset));
    }
    if (!covered_end && (section->header.sh_flags & SHF_MERGE) && section->header.sh_entsize)
        add_pieces(summary, index, section);
    else
        summary->sections[index].unnamed_bytes =
            (int64_t)(unnamed_bytes + section_bytes - covered_end);
}
