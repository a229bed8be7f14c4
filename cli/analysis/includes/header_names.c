#include "analysis/includes/header_names.h"

#include "util/string_id.h"

#include <ctype.h>
#include <string.h>

const char *bs_get_system_header_name(const char *path) {
    const char *library = strstr(path, "/c++/");
    const char *name = strstr(path, "/usr/include/")
                           ? strstr(path, "/usr/include/") + strlen("/usr/include/")
                           : nullptr;
    if (library && strstr(path, "/include/")) {
        name = library + strlen("/c++/");
        name = (isdigit((unsigned char)*name) || bs_starts_with(name, "v1/")) && strchr(name, '/')
                   ? strchr(name, '/') + 1
                   : name;
    } else if (bs_matches_any(path, "*/lib/gcc/*/include/* */lib/clang/*/include/*")) {
        name = strstr(strstr(path, "/lib/"), "/include/") + strlen("/include/");
    }
    // A directory of one target's headers is searched too.
    const char *slash = name ? strchr(name, '/') : nullptr;
    return slash && memmem(name, (size_t)(slash - name), "-linux-", strlen("-linux-")) ? slash + 1
                                                                                       : name;
}
