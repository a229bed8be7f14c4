#include "elf/dynamic.h"

#include "util/array.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

bool bs_is_position_independent_program(struct bs_elf elf) {
    bool interpreted = false;
    bool has_library_name = false;
    for (struct bs_elf_section section = {}; bs_elf_next_section(elf, &section);) {
        interpreted |= strcmp(section.name, ".interp") == 0;
        Elf_Data *entries =
            section.header.sh_type == SHT_DYNAMIC ? elf_getdata(section.handle, nullptr) : nullptr;
        GElf_Dyn entry;
        for (int i = 0; entries && gelf_getdyn(entries, i, &entry); i++) {
            if (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE))
                return true;
            has_library_name |= entry.d_tag == DT_SONAME;
        }
    }
    return interpreted && !has_library_name;
}

// The texts of the dynamic entries with that tag, as an array.
static bs_string_id *read_dynamic_names(struct bs_elf elf, int tag) {
    bs_string_id *names = nullptr;
    for (struct bs_elf_section section = {}; bs_elf_next_section(elf, &section);) {
        Elf_Data *entries =
            section.header.sh_type == SHT_DYNAMIC ? elf_getdata(section.handle, nullptr) : nullptr;
        GElf_Dyn entry;
        for (int i = 0; entries && gelf_getdyn(entries, i, &entry); i++) {
            const char *name = entry.d_tag == tag ? elf_strptr(elf.handle, section.header.sh_link,
                                                               entry.d_un.d_val)
                                                  : nullptr;
            if (name)
                arrput(names, bs_intern(name));
        }
    }
    return names;
}

bs_string_id bs_read_soname(struct bs_elf elf) {
    BS_AUTO_ARRAY bs_string_id *names = read_dynamic_names(elf, DT_SONAME);
    return names ? *names : nullptr;
}

struct bs_needed_library *bs_read_needed_libraries(struct bs_elf elf) {
    BS_AUTO_ARRAY bs_string_id *names = read_dynamic_names(elf, DT_NEEDED);
    struct bs_needed_library *libraries = nullptr;
    bs_each (name, names)
        arrput(libraries, (struct bs_needed_library){*name});
    return libraries;
}

// A symbol that no library defined at link time has no type; a PLT slot shows it is a function.
static bool *find_symbols_with_plt_slots(struct bs_elf elf, size_t count) {
    bool *called = bs_allocate(count, sizeof *called);
    for (struct bs_elf_section section = {}; bs_elf_next_section(elf, &section);) {
        if (strcmp(section.name, ".rela.plt") != 0 && strcmp(section.name, ".rel.plt") != 0)
            continue;
        Elf_Data *entries = elf_getdata(section.handle, nullptr);
        for (size_t i = 0, symbol = 0; bs_elf_get_relocation(entries, i, &symbol); i++)
            if (symbol < count)
                called[symbol] = true;
    }
    return called;
}

void bs_count_linkage(struct bs_image *image, struct bs_elf elf) {
    const bool linked = image->kind != BS_RELOCATABLE;
    const struct bs_elf_symbols symbols =
        bs_elf_read_symbols(elf, linked ? SHT_DYNSYM : SHT_SYMTAB);
    bool *called = find_symbols_with_plt_slots(elf, symbols.count);
    image->imported_functions = image->exported_functions = image->jni_functions = 0;
    for (size_t i = 1; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
        if (!symbol.defined) {
            image->imported_functions +=
                bs_elf_is_function(&symbol) || (symbol.binding == STB_GLOBAL && called[i]);
        } else if (bs_elf_is_function(&symbol) && symbol.binding != STB_LOCAL && !symbol.hidden) {
            image->exported_functions++;
            image->jni_functions +=
                *symbol.name == 'J' && bs_matches_any(symbol.name, "Java_* JNI_On*");
        }
    }
    free(called);
    // Only a link decides what crosses the image's border.
    if (!linked)
        image->imported_functions = image->exported_functions = BS_UNAVAILABLE;
}
