#include "elf/image.h"

#include "elf/areas.h"
#include "elf/content.h"
#include "elf/dynamic.h"
#include "elf/object.h"
#include "model/safe_names.h"
#include "util/array.h"
#include "util/parallel.h"
#include "util/string_pool.h"

#include <string.h>
#include <sys/param.h>

struct extent {
    uint64_t start; // as symbols' addresses count it
    uint64_t bytes;
    uint64_t alignment;
};

struct placed_symbol {
    uint64_t offset;        // within its section
    uint32_t input_section; // or 0
    struct bs_symbol symbol;
};

struct read_context {
    struct bs_image *image;
    struct bs_owners *owners;
    struct bs_elf elf;
    GElf_Ehdr header;
    struct extent *extents; // one for each section
    struct bs_elf_symbols symbols;
    bs_string_id *names; // an array, by symbol; empty for one that has no bytes
};

static bool read_sections(struct read_context *reader, size_t length) {
    struct bs_image *image = reader->image;
    uint64_t first_thread_local = UINT64_MAX;
    int64_t stored = 0;
    image->ram_bytes = 0;
    for (struct bs_elf_section section = {}; bs_elf_next_section(reader->elf, &section);) {
        const GElf_Shdr *header = &section.header;
        const uint64_t bytes = header->sh_type == SHT_NOBITS ? 0 : header->sh_size;
        if (bytes && (header->sh_offset > length || bytes > length - header->sh_offset))
            return bs_reject_elf(reader->elf,
                                 "unexpected end of file at offset %zu: the section %s has %llu "
                                 "bytes at offset %llu",
                                 length, section.name, (unsigned long long)bytes,
                                 (unsigned long long)header->sh_offset);
        const struct bs_section row = {
            .name = bs_intern_symbol_name(section.name),
            .area = bs_get_area(&section),
            .bytes = (int64_t)bytes,
            .memory_bytes = header->sh_flags & SHF_ALLOC
                                ? (int64_t)MIN(header->sh_size, UINT64_C(1) << 48U)
                                : 0,
            .is_writable = (header->sh_flags & SHF_ALLOC) && (header->sh_flags & SHF_WRITE),
        };
        arrput(image->sections, row);
        image->ram_bytes += row.is_writable ? row.memory_bytes : 0;
        // A separate debug file keeps the headers of the loaded sections, and not their contents.
        if (header->sh_type == SHT_NOBITS && header->sh_flags & SHF_ALLOC && header->sh_size &&
            (header->sh_flags & SHF_EXECINSTR) && bs_starts_with(section.name, ".text"))
            image->size_source = BS_SIZES_UNKNOWN;
        stored += row.bytes;
        // A thread-local symbol's address counts from the first thread-local section.
        uint64_t start = reader->header.e_type == ET_REL ? 0 : header->sh_addr;
        if (header->sh_flags & SHF_TLS) {
            first_thread_local = MIN(first_thread_local, start);
            start -= first_thread_local;
        }
        arrput(reader->extents, ((struct extent){start, (uint64_t)MAX(row.bytes, row.memory_bytes),
                                                 header->sh_addralign}));
    }
    if (stored + image->header_bytes > image->total_bytes)
        return bs_reject_elf(reader->elf,
                             "its sections overlap: they have %lld bytes in a file of %zu",
                             (long long)stored, length);
    return !bs_has_error(reader->elf.error);
}

// Stands in for the sections of a file that has no section headers. The ELF header and the program
// headers are usually in the first segment, and count as headers.
static bool read_segments(struct read_context *reader, size_t length) {
    struct bs_image *image = reader->image;
    image->size_source = BS_SIZES_FROM_SEGMENTS;
    uint64_t covered_end = (uint64_t)image->header_bytes;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(reader->elf.handle, i, &segment); i++) {
        if (segment.p_type != PT_LOAD)
            continue;
        if (segment.p_offset > length || segment.p_filesz > length - segment.p_offset)
            return bs_reject_elf(
                reader->elf,
                "unexpected end of file at offset %zu: segment %d has %llu bytes at offset %llu",
                length, i, (unsigned long long)segment.p_filesz,
                (unsigned long long)segment.p_offset);
        const uint64_t start = MAX(segment.p_offset, covered_end);
        covered_end = MAX(start, segment.p_offset + segment.p_filesz);
        const int64_t bytes = segment.p_filesz ? (int64_t)(covered_end - start) : 0;
        const uint64_t zeros = segment.p_memsz - MIN(segment.p_memsz, segment.p_filesz);
        arrput(image->sections, ((struct bs_section){bs_format("[segment %d]", i), bytes, bytes}));
        if (zeros)
            arrput(image->sections,
                   ((struct bs_section){bs_format("[segment %d, zeros]", i),
                                        .memory_bytes = (int64_t)MIN(zeros, UINT64_C(1) << 48U),
                                        .area = BS_AREA_BSS}));
    }
    return true;
}

static bool read_header(struct read_context *reader, size_t length) {
    const GElf_Ehdr *header = &reader->header;
    size_t sections = 0;
    size_t segments = 0;
    if (elf_kind(reader->elf.handle) != ELF_K_ELF ||
        !gelf_getehdr(reader->elf.handle, &reader->header))
        return bs_reject_elf(reader->elf, "its %zu bytes hold no whole ELF header", length);
    // libelf reports no sections at all when their table lies past the end.
    if (elf_getshdrnum(reader->elf.handle, &sections) != 0 ||
        elf_getphdrnum(reader->elf.handle, &segments) != 0 || (header->e_shoff && !sections))
        return bs_reject_elf(
            reader->elf,
            "unexpected end of file at offset %zu: its section table starts at offset %llu", length,
            (unsigned long long)header->e_shoff);
    struct bs_image *image = reader->image;
    image->total_bytes = (int64_t)length;
    image->header_bytes = (int64_t)(header->e_ehsize + (sections * header->e_shentsize) +
                                    (segments * header->e_phentsize));
    if (header->e_type == ET_REL) {
        image->kind = BS_RELOCATABLE;
        image->digest = bs_read_object_facts(reader->elf).digest;
    } else {
        image->kind = header->e_type == ET_DYN && !bs_is_position_independent_program(reader->elf)
                          ? BS_SHARED_LIBRARY
                          : BS_EXECUTABLE;
    }
    return true;
}

// Of aliases, the global keeps the bytes. Then comes the earlier input, whose copy identical code
// folding keeps, and then the first by name.
static int compare_by_location(const void *first, const void *second) {
    const struct placed_symbol *left = first;
    const struct placed_symbol *right = second;
    int order = bs_order(left->symbol.section.index, right->symbol.section.index);
    order = order ? order : bs_order(left->offset, right->offset);
    order = order ? order : bs_order(right->symbol.bytes, left->symbol.bytes);
    order = order ? order : bs_order(left->symbol.local, right->symbol.local);
    order = order
                ? order
                : bs_order((uint32_t)left->symbol.input.index, (uint32_t)right->symbol.input.index);
    return order ? order : bs_compare_strings(left->symbol.name, right->symbol.name);
}

// One definition has one section of one input, whatever its names.
static enum bs_sharing get_sharing(const struct placed_symbol *symbol,
                                   const struct placed_symbol *holder) {
    if (symbol->offset != holder->offset ||
        symbol->symbol.section.index != holder->symbol.section.index)
        return BS_NOT_SHARED;
    const int32_t input = symbol->symbol.input.index;
    const int32_t holder_input = holder->symbol.input.index;
    const bool is_other_section = symbol->input_section && holder->input_section &&
                                  symbol->input_section != holder->input_section;
    return input >= 0 && holder_input >= 0 && (input != holder_input || is_other_section)
               ? BS_FOLDED
               : BS_ALIAS;
}

// Gives each byte to one symbol, and counts the gaps that alignment explains.
static void lay_out(const struct read_context *reader, struct placed_symbol *placed) {
    struct bs_image *image = reader->image;
    bs_sort(placed, compare_by_location);
    arrsetcap(image->symbols, arrlenu(placed));
    int32_t section = -1;
    uint64_t taken = 0;
    ptrdiff_t holder = -1;
    bs_each (entry, placed) {
        const struct extent *extent = &reader->extents[entry->symbol.section.index];
        if (entry->symbol.section.index != section) {
            section = entry->symbol.section.index;
            taken = 0;
        }
        const uint64_t gap = entry->offset > taken ? entry->offset - taken : 0;
        const uint64_t aligned_to = entry->offset & -entry->offset;
        if (taken && gap < MIN(aligned_to, extent->alignment))
            image->sections[section].padding_bytes += (int64_t)gap;
        const uint64_t start = MAX(entry->offset, taken);
        taken = MAX(start, MIN(entry->offset + (uint64_t)entry->symbol.bytes, extent->bytes));
        entry->symbol.bytes = (int64_t)(taken - start);

        if (entry->symbol.bytes)
            holder = arrlen(image->symbols);
        else if (holder >= 0)
            entry->symbol.sharing = get_sharing(entry, &placed[holder]);
        arrput(image->symbols, entry->symbol);
    }
}

// The linker and objcopy mark an embedded blob with symbols of no size at its two ends.
static void count_resource(struct bs_image *image, struct bs_hash_map *ends,
                           const struct bs_elf_symbol *symbol) {
    const bool start = bs_ends_with(symbol->name, "_start");
    if (!start && !bs_ends_with(symbol->name, "_end"))
        return;
    const bs_string_id blob =
        bs_intern_bytes(symbol->name, (size_t)(strrchr(symbol->name, '_') - symbol->name));
    const ptrdiff_t here = (ptrdiff_t)(symbol->address & (UINT64_MAX >> 16U));
    bs_map_set(ends, bs_pointer_key(blob) + start, here);
    const ptrdiff_t other = bs_map_find(ends, bs_pointer_key(blob) + !start);
    if (other >= 0) {
        image->resource_count++;
        image->resource_bytes += labs(other - here);
    }
}

static void intern_names(void *context) {
    struct read_context *reader = context;
    // The other task reports a symbol that is malformed.
    struct bs_elf_symbols symbols = reader->symbols;
    symbols.file.error = &(struct bs_error){};
    BS_AUTO_ARRAY struct bs_text *texts = nullptr;
    arrsetcap(texts, symbols.count);
    for (size_t i = 0; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
        const char *name = symbol.section && symbol.bytes ? symbol.name : "";
        name = bs_has_string_literal(name) ? bs_intern_symbol_name(name) : name;
        arrput(texts, ((struct bs_text){name, strlen(name)}));
    }
    bs_intern_all(texts, &reader->names);
}

static void survey_image(void *context) {
    const struct read_context *reader = context;
    reader->image->content = bs_read_elf_content(reader->elf);
    bs_owners_survey_image(reader->owners, &reader->symbols);
}

static void read_symbols(struct read_context *reader) {
    enum { SYMBOLS_PER_ITEM = 50 };
    struct bs_image *image = reader->image;
    struct bs_elf_symbols symbols = bs_elf_read_symbols(reader->elf, SHT_SYMTAB);
    image->stripped = symbols.count == 0;
    if (image->stripped)
        symbols = bs_elf_read_symbols(reader->elf, SHT_DYNSYM);
    image->rtti_types = image->resource_count = image->resource_bytes = 0;
    reader->symbols = symbols;
    static bs_parallel_function *const functions[] = {intern_names, survey_image};
    bs_call_in_parallel(functions, bs_count(functions), reader,
                        (ptrdiff_t)symbols.count / SYMBOLS_PER_ITEM);
    struct placed_symbol *placed = nullptr;
    arrsetcap(placed, symbols.count);
    struct bs_hash_map resource_ends = {};
    for (size_t i = 1; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);

        if (!symbol.section || symbol.section > arrlenu(reader->extents) ||
            symbol.type == STT_SECTION)
            continue;
        if (bs_starts_with(symbol.name, "_binary_"))
            count_resource(image, &resource_ends, &symbol);
        image->rtti_types += bs_starts_with(symbol.name, "_ZTI");
        const bool is_entry =
            bs_elf_is_function(&symbol) && reader->header.e_entry &&
            symbol.address == (reader->header.e_entry & symbols.function_address_mask);
        const struct extent *extent = &reader->extents[symbol.section - 1];
        const uint64_t offset = symbol.address - extent->start;
        if (!symbol.bytes || offset >= extent->bytes)
            continue;
        const struct bs_ownership owner = bs_owners_take(reader->owners, i);
        const struct bs_symbol row = {
            .name = reader->names[i],
            .bytes = (int64_t)MIN(symbol.bytes, extent->bytes),
            .section = {(int32_t)symbol.section - 1},
            .input = {owner.input},
            .local = symbol.binding == STB_LOCAL,
            .is_data_in_code = symbol.type == STT_OBJECT &&
                               image->sections[symbol.section - 1].area == BS_AREA_CODE,

            .is_entry = is_entry,
        };
        arrput(placed, ((struct placed_symbol){offset, owner.section, row}));
    }
    lay_out(reader, placed);
    arrfree(placed);
    bs_map_free(&resource_ends);
    if (image->stripped)
        image->rtti_types = image->resource_count = image->resource_bytes = BS_UNAVAILABLE;
}

static void read_image(struct read_context *reader) {
    size_t length = 0;
    elf_rawfile(reader->elf.handle, &length);
    if (!read_header(reader, length))
        return;
    struct bs_image *image = reader->image;
    image->size_source = BS_SIZES_FROM_SECTIONS;
    image->stripped = true;
    if (!reader->header.e_shoff) {
        image->content = bs_read_elf_content(reader->elf);
        read_segments(reader, length);
        return;
    }
    if (!read_sections(reader, length))
        return;
    image->soname = image->kind == BS_SHARED_LIBRARY ? bs_read_soname(reader->elf) : nullptr;
    image->needed_libraries = bs_read_needed_libraries(reader->elf);

    read_symbols(reader);
    bs_count_linkage(image, reader->elf);
}

bool bs_measure_image(struct bs_image *image, bs_string_id file, struct bs_owners *owners,
                      struct bs_error *error) {
    arrfree(image->sections);
    arrfree(image->symbols);
    arrfree(image->retentions);
    arrfree(image->contributions);
    arrfree(image->needed_libraries);
    image->file_stamp = bs_get_file_stamp(file);
    struct read_context reader = {
        .image = image, .owners = owners, .elf = bs_elf_open(file, error)};
    read_image(&reader);
    arrfree(reader.extents);
    arrfree(reader.names);
    bs_close_elf(reader.elf);
    return !bs_has_error(error);
}
