#include "references/loader_costs.h"

#include "elf/owners.h"

#include <string.h>

static int64_t get_entry_bytes(struct bs_elf image, Elf_Type type) {
    return (int64_t)gelf_fsize(image.handle, type, 1, EV_CURRENT);
}

// A function that is called through the PLT has a relocation, a slot in the GOT and a stub. The PLT
// starts with one more stub.
static void add_calls(struct bs_loader_costs *costs, const struct bs_elf_symbols *symbols,
                      const struct bs_elf_section *relocations, uint64_t stub_bytes) {
    const GElf_Shdr *header = &relocations->header;
    const int64_t bytes = (int64_t)(header->sh_entsize +
                                    (stub_bytes / ((header->sh_size / header->sh_entsize) + 1))) +
                          get_entry_bytes(symbols->file, ELF_T_ADDR);
    Elf_Data *entries = elf_getdata(relocations->handle, nullptr);
    for (size_t i = 0, index = 0; bs_elf_get_relocation(entries, i, &index); i++) {
        const uint64_t key = index && index < symbols->count
                                 ? bs_get_symbol_key(bs_elf_get_symbol(symbols, index).name)
                                 : 0;
        if (bs_map_find(&costs->import_bytes, key) >= 0)
            bs_map_increase(&costs->import_bytes, key, bytes);
    }
}

struct bs_loader_costs bs_measure_loader_costs(struct bs_elf image) {
    enum { MAX_ENTRY_BYTES = 24 };
    struct bs_loader_costs costs = {};
    const struct bs_elf_symbols symbols = bs_elf_read_symbols(image, SHT_DYNSYM);
    for (size_t i = 1; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
        if (!symbol.defined)
            bs_map_set(&costs.import_bytes, bs_get_symbol_key(symbol.name),
                       get_entry_bytes(image, ELF_T_SYM) + get_entry_bytes(image, ELF_T_HALF) +
                           (int64_t)strlen(symbol.name) + 1);
    }
    struct bs_elf_section calls = {};
    uint64_t stub_bytes = 0;
    bool has_packed_relocations = false;
    for (struct bs_elf_section section = {}; bs_elf_next_section(image, &section);) {
        const GElf_Shdr *header = &section.header;
        has_packed_relocations |= header->sh_type == SHT_RELR;
        if (strcmp(section.name, ".eh_frame_hdr") == 0)
            costs.unwind_index_bytes = BS_UNWIND_INDEX_ENTRY_BYTES;
        stub_bytes +=
            bs_matches_any(section.name, ".plt .plt.sec") ? header->sh_size & UINT32_MAX : 0;
        if (!header->sh_entsize || header->sh_entsize > MAX_ENTRY_BYTES)
            continue;
        if (bs_matches_any(section.name, ".rela.plt .rel.plt"))
            calls = section;
        else if (bs_matches_any(section.name, ".rela.dyn .rel.dyn"))
            costs.pointer_bytes = (int64_t)header->sh_entsize;
    }
    if (calls.handle)
        add_calls(&costs, &symbols, &calls, stub_bytes);
    GElf_Ehdr header;
    if (has_packed_relocations || !gelf_getehdr(image.handle, &header) || header.e_type != ET_DYN)
        costs.pointer_bytes = 0;
    return costs;
}
