// Clang reaches LLVM's shared library through its procedure linkage table. Until the front end is
// done, a few of its slots point to functions here, which count the call and pass it on.
#include "evaluation_counter.h"

#include "util/array.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

uint32_t bs_integer_operation_count;

// Each method has at most three words of arguments, with `this` and the address of its result. On
// the processors that pass that address in a register of its own, a tail call preserves it too.
typedef uintptr_t method(uintptr_t, uintptr_t, uintptr_t);

struct hook {
    const char *symbol_suffix;
    method *replacement;
    method *original;
    method **slot;
};

enum { HOOK_COUNT = 7 };
static struct hook hooks[HOOK_COUNT];

#define DEFINE_COUNTER(index)                                                                 \
    static uintptr_t count_call_##index(uintptr_t first, uintptr_t second, uintptr_t third) { \
        bs_integer_operation_count++;                                                         \
        [[gnu::musttail]] return hooks[index].original(first, second, third);                 \
    }
DEFINE_COUNTER(0)
DEFINE_COUNTER(1)
DEFINE_COUNTER(2)
DEFINE_COUNTER(3)
DEFINE_COUNTER(4)
DEFINE_COUNTER(5)
DEFINE_COUNTER(6)

static struct hook hooks[HOOK_COUNT] = {
    {"K4llvm5APInt13compareSignedERKS0_", count_call_0},
    {"K4llvm5APInt7compareERKS0_", count_call_1},
    {"K4llvm5APInt5truncEj", count_call_2},
    {"4llvm5APIntppEv", count_call_3},
    {"4llvm5APIntmmEv", count_call_4},
    {"4llvm5APIntpLERKS0_", count_call_5},
    {"4llvm5APIntmIERKS0_", count_call_6},
};

struct library {
    uintptr_t address;
    uintptr_t base;
    const ElfW(Dyn) * dynamic;
    uintptr_t read_only_start, read_only_end; // what the loader protects after relocating
};

static struct library library;

static int find_library(struct dl_phdr_info *info, size_t, void *) {
    struct library found = {library.address, info->dlpi_addr};
    bool has_address = false;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        const uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        has_address |= segment->p_type == PT_LOAD && library.address - start < segment->p_memsz;
        if (segment->p_type == PT_DYNAMIC)
            found.dynamic = (const ElfW(Dyn) *)start; // NOLINT(performance-no-int-to-ptr)
        if (segment->p_type == PT_GNU_RELRO) {
            found.read_only_start = start;
            found.read_only_end = start + segment->p_memsz;
        }
    }
    if (has_address)
        library = found;
    return has_address;
}

static uintptr_t get_dynamic_value(ElfW(Sxword) tag) {
    for (const ElfW(Dyn) *entry = library.dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

// NOLINTBEGIN(performance-no-int-to-ptr): ELF holds addresses as integers

// glibc relocates these entries, except on processors whose dynamic section is read-only.
static const void *get_dynamic_address(ElfW(Sxword) tag) {
    const uintptr_t value = get_dynamic_value(tag);
    return (const void *)(value < library.base ? library.base + value : value);
}

static void write_slot(method **slot, method *function) {
    const uintptr_t page_bytes = (uintptr_t)getpagesize();
    const uintptr_t page = (uintptr_t)slot & -page_bytes;
    const bool is_protected = page >= (library.read_only_start & -page_bytes) &&
                              page < (library.read_only_end & -page_bytes);
    if (is_protected && mprotect((void *)page, page_bytes, PROT_READ | PROT_WRITE) != 0)
        return;
    *slot = function;
    if (is_protected)
        mprotect((void *)page, page_bytes, PROT_READ);
}

// A slot that is bound lazily does not hold the function's address yet.
static void install_hook(const char *symbol, uintptr_t slot_offset) {
    bs_each_fixed (hook, hooks) {
        if (hook->slot || strcmp(symbol + strlen("_ZN"), hook->symbol_suffix) != 0 ||
            !(hook->original = (method *)dlsym(RTLD_DEFAULT, symbol)))
            continue;
        hook->slot = (method **)(library.base + slot_offset);
        write_slot(hook->slot, hook->replacement);
    }
}

// NOLINTEND(performance-no-int-to-ptr)

void bs_start_counting_evaluations(const void *clang_address) {
    library.address = (uintptr_t)clang_address;
    if (!dl_iterate_phdr(find_library, nullptr) || get_dynamic_value(DT_PLTREL) != DT_RELA)
        return;
    const ElfW(Rela) *relocations = get_dynamic_address(DT_JMPREL);
    const ElfW(Sym) *symbols = get_dynamic_address(DT_SYMTAB);
    const char *names = get_dynamic_address(DT_STRTAB);
    const size_t count = get_dynamic_value(DT_PLTRELSZ) / sizeof *relocations;
    for (const ElfW(Rela) *relocation = relocations; relocation < relocations + count;
         relocation++) {
        const char *symbol = names + symbols[ELF64_R_SYM(relocation->r_info)].st_name;
        if (!strncmp(symbol, "_ZNK4llvm5APInt", strlen("_ZNK4llvm5APInt")) ||
            !strncmp(symbol, "_ZN4llvm5APInt", strlen("_ZN4llvm5APInt")))
            install_hook(symbol, relocation->r_offset);
    }
}

void bs_stop_counting_evaluations(void) {
    bs_each_fixed (hook, hooks) {
        if (hook->slot)
            write_slot(hook->slot, hook->original);
        hook->slot = nullptr;
    }
}
