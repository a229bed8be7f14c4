#include "commands/adapter/installed.h"

#include "commands/install.h"
#include "recorder/adapter_search.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

bs_string_id bs_find_user_adapter_directory(void) {
    char path[PATH_MAX];
    return bs_get_user_adapter_directory(path) ? bs_escape_path(path) : nullptr;
}

// `root` is null for the install, which has no subdirectory of adapters.
static void add_adapters(struct bs_installed_adapter **adapters, bs_string_id directory,
                         bs_string_id root) {
    BS_AUTO_ARRAY bs_string_id *paths = bs_list_sorted_files(directory, "*");
    bs_each (path, paths) {
        const char *file = bs_path_get_file_name(*path);
        if (bs_matches_any(file, "gcc-*.so clang-*.so"))
            arrput(*adapters, ((struct bs_installed_adapter){
                                  bs_intern_bytes(file, strlen(file) - strlen(".so")),
                                  root ? bs_intern(directory + strlen(root)) : nullptr}));
        else if (root && !bs_matches_any(file, ". ..") && bs_is_directory(*path))
            add_adapters(adapters, *path, root);
    }
}

struct bs_installed_adapter *bs_list_adapters(void) {
    struct bs_installed_adapter *adapters = nullptr;
    add_adapters(&adapters, bs_get_modules_directory(&(struct bs_error){}), nullptr);
    const bs_string_id directory = bs_find_user_adapter_directory();
    const bs_string_id root = directory ? bs_format("%s/" BS_VERSION, directory) : nullptr;
    if (root)
        add_adapters(&adapters, root, root);
    return adapters;
}
