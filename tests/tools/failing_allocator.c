// Preloaded, it fails the allocation numbered FAIL_AT among those that our programs and modules
// make, and then creates the file FAILED_MARK. With SPARE_THE_COMMAND, only in its children.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t);
void *__libc_calloc(size_t, size_t);
void *__libc_realloc(void *, size_t);

static bool should_fail(void *caller) {
    static long made;
    struct dl_find_object owner;
    const char *requested = getenv("FAIL_AT");
    const char *mark = getenv("FAILED_MARK");
    if (!requested || !mark || _dl_find_object(caller, &owner) != 0)
        return false;
    const bool is_command = strcmp(program_invocation_short_name, "buildstats") == 0;
    if (is_command && getenv("SPARE_THE_COMMAND"))
        return false;
    const char *name =
        is_command && !*owner.dlfo_link_map->l_name ? "buildstats" : owner.dlfo_link_map->l_name;
    if (!strstr(name, "buildstats") || ++made != strtol(requested, nullptr, 10))
        return false;
    close(creat(mark, 0600));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t bytes) {
    return should_fail(__builtin_return_address(0)) ? nullptr : __libc_malloc(bytes);
}

void *calloc(size_t count, size_t size) {
    return should_fail(__builtin_return_address(0)) ? nullptr : __libc_calloc(count, size);
}

void *realloc(void *block, size_t bytes) {
    return should_fail(__builtin_return_address(0)) ? nullptr : __libc_realloc(block, bytes);
}

// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
