#include "next_symbol.h"

#include "loader/weak_dlfcn.h"

#include <errno.h>

// What dlsym calls. libc.so.6 exports it in every release that keeps dlsym in libdl, up to 2.33.
// That dlsym can allocate, and an allocator opens files while it initializes.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
[[gnu::weak]] extern void *_dl_sym(void *handle, const char *name, void *caller);

// Unlike pointers, arrays need no relocation.
static const char names[][sizeof "__libc_start_main"] = {
#define BS_INTERPOSED(name) #name,
#include "interposed.def"
};
static void *symbols[sizeof names / sizeof *names];

void *bs_get_next_symbol(enum bs_interposed_function function) {
    if (!symbols[function]) {
        const int saved_errno = errno;
        symbols[function] = _dl_sym
                                ? _dl_sym(RTLD_NEXT, names[function], (void *)bs_get_next_symbol)
                                : dlsym(RTLD_NEXT, names[function]);
        errno = saved_errno;
    }
    return symbols[function];
}

void bs_find_next_symbols(void) {
    for (int function = 0; function < bs_index_of_renameat2; function++)
        bs_get_next_symbol(function);
}
