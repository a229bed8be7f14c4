#include "binutils/lto_objects.h"

#include "recorder/lto_objects.h"
#include "util/path.h"
#include "util/string_id.h"

#include <sys/mman.h>
#include <sys/stat.h>

// The names that GCC's lto-wrapper and LLVM's plugin give them.
static bool is_generated(const char *name) {
    return bs_ends_with(name, ".ltrans.o") ||
           (bs_starts_with(name, "cc") && bs_ends_with(name, ".lto.o")) ||
           bs_starts_with(name, "lto-llvm-");
}

void bs_copy_lto_object(int descriptor, const char *path) {
    const char *name = bs_path_get_file_name(path);
    struct stat status;
    if (!is_generated(name) || fstat(descriptor, &status) != 0)
        return;
    char *bytes = mmap(nullptr, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return;
    bs_save_lto_object(name, bytes, (size_t)status.st_size);
    munmap(bytes, (size_t)status.st_size);
}
