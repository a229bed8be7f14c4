#include "input/reference_lines.h"

#include "elf/owners.h"
#include "util/array.h"
#include "util/path.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

struct query {
    struct bs_retention *retention;
    uint64_t key; // of the referrer
    uint64_t address;
};

static uint64_t get_referrer_key(const char *name, uint64_t bytes) {
    return bs_combine_keys(bs_get_symbol_key(name), bytes);
}

static struct query *list_queries(const struct bs_image *image) {
    struct query *queries = nullptr;
    bs_each (retention, image->retentions) {
        if (retention->offset < 0)
            continue;
        const struct bs_symbol *referrer = &image->symbols[retention->referrer.index];
        const struct bs_input *from = bs_get_symbol_input(image, referrer);
        const struct bs_input *to =
            bs_get_symbol_input(image, &image->symbols[retention - image->retentions]);
        // Before they are matched with units, the local symbols that LTO generated have no input.
        if (to && to->member && (!from || (from->origin != BS_TOOLCHAIN && from->path != to->path)))
            arrput(queries,
                   ((struct query){retention,
                                   get_referrer_key(referrer->name, (uint64_t)referrer->bytes)}));
    }
    return queries;
}

// A function that shares its name and size with another gets no address.
static void find_addresses(struct query *queries, struct bs_elf elf) {

    const struct bs_elf_symbols symbols = bs_elf_read_symbols(elf, SHT_SYMTAB);
    struct bs_hash_map indexes = {};
    for (size_t i = 1; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
        const uint64_t key = get_referrer_key(symbol.name, symbol.bytes);
        if (bs_elf_is_function(&symbol) &&
            bs_map_get_or_insert(&indexes, key, (ptrdiff_t)i) != (ptrdiff_t)i)
            bs_map_set(&indexes, key, 0);
    }

    bs_each (query, queries) {
        const ptrdiff_t index = bs_map_find(&indexes, query->key);
        if (index > 0)
            query->address = bs_elf_get_symbol(&symbols, (size_t)index).address +
                             (uint64_t)query->retention->offset;
    }
    bs_map_free(&indexes);
}

static void set_line(const struct query *query, Dwarf_Die *unit, bs_string_id root) {
    Dwarf_Line *row = dwarf_getsrc_die(unit, query->address);
    const char *file = dwarf_linesrc(row, nullptr, nullptr);
    int line = 0;
    if (!file || dwarf_lineno(row, &line) != 0 || line <= 0)
        return;
    const char *directory =
        dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &(Dwarf_Attribute){}));
    const bs_string_id base = directory ? bs_path_join(root, bs_escape_path(directory)) : root;
    query->retention->file = bs_path_get_relative(root, bs_path_join(base, bs_escape_path(file)));
    query->retention->line = line;
}

static int compare_addresses(const void *first, const void *second) {
    return bs_order(((const struct query *)first)->address,
                    ((const struct query *)second)->address);
}

// The first of the sorted queries that is not before `address`.
static const struct query *find_query(const struct query *queries, uint64_t address) {
    return queries + bs_find_partition(i, 0, arrlen(queries), queries[i].address < address);
}

// A function that the linker discarded keeps its lines, at address 0. They can hide those of code
// at a low address.
static void search_unit(const struct query *queries, Dwarf_Die *unit, bs_string_id root) {
    BS_AUTO_ARRAY const struct query **found = nullptr;
    Dwarf_Addr discarded_end = 0;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t offset = 0; (offset = dwarf_ranges(unit, offset, &base, &start, &end)) > 0;) {
        if (start <= 1 && end > discarded_end)
            discarded_end = end;
        for (const struct query *query = find_query(queries, start);
             start > 1 && query != bs_end(queries) && query->address < end; query++)
            arrput(found, query);
    }
    bs_each (query, found)
        if ((*query)->address >= discarded_end)
            set_line(*query, unit, root);
}

void bs_add_reference_lines(struct bs_image *image, bs_string_id root) {
    BS_AUTO_ARRAY struct query *queries =
        bs_get_image_area_bytes(image, BS_AREA_DEBUG) ? list_queries(image) : nullptr;
    if (!queries)
        return;
    struct bs_error error = {};
    const struct bs_elf elf = bs_elf_open(bs_path_join(root, image->path), &error);
    find_addresses(queries, elf);
    bs_sort(queries, compare_addresses);
    Dwarf *dwarf = elf.handle ? dwarf_begin_elf(elf.handle, DWARF_C_READ, nullptr) : nullptr;
    Dwarf_Die unit;
    for (Dwarf_CU *cursor = nullptr;
         dwarf_get_units(dwarf, cursor, &cursor, nullptr, nullptr, &unit, nullptr) == 0;)
        search_unit(queries, &unit, root);
    dwarf_end(dwarf);
    bs_close_elf(elf);
}
