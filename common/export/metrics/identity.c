#include "export/metrics/identity.h"

#include "model/column_table.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <string.h>

static bs_string_id get_attribute(const struct bs_toolchain *toolchain, size_t offset) {
    return *(const bs_string_id *)((const char *)toolchain + offset);
}

// Only units of the compiler and version chosen so far have a vote.
static bs_string_id find_most_common(const struct bs_scope *scope,
                                     const struct bs_toolchain *chosen, size_t offset) {
    struct bs_hash_map votes = {};
    bs_string_id winner = nullptr;
    ptrdiff_t max_sum = -1;
    bs_each (each, scope->units) {
        const struct bs_unit *unit = *each;
        const struct bs_toolchain *toolchain = &unit->toolchain;
        if (unit->role == BS_ROLE_LINK_TIME ||
            (chosen->compiler && chosen->compiler != toolchain->compiler) ||
            (chosen->version && chosen->version != toolchain->version))
            continue;
        const bs_string_id value = get_attribute(toolchain, offset);
        const int64_t weight = unit->object.code_bytes >= 0
                                   ? unit->object.code_bytes
                                   : (int64_t)bs_count_rows(unit->functions.columns);
        const ptrdiff_t sum = bs_map_increase(&votes, bs_pointer_key(value), weight);
        if (sum > max_sum) {
            max_sum = sum;
            winner = value;
        }
    }
    bs_map_free(&votes);
    return winner;
}

struct bs_toolchain bs_main_toolchain(const struct bs_scope *scope) {
    struct bs_toolchain main = {};
    // Every member is a name, and the compiler and its version come first.
    for (size_t offset = 0; offset < sizeof main; offset += sizeof(bs_string_id))
        *(bs_string_id *)((char *)&main + offset) = find_most_common(scope, &main, offset);
    return main;
}

static void add_entry(struct bs_imported_metric **info, const char *key, bs_string_id text) {
    if (text)
        arrput(*info, ((struct bs_imported_metric){.name = bs_format("general_info.%s", key),
                                                   .text = text}));
}

struct bs_imported_metric *bs_get_general_info(const struct bs_scope *scope) {
    struct bs_imported_metric *info = nullptr;
    if (scope->image && scope->image->kind == BS_GRAALVM_IMAGE) {
        bs_each (imported_metric, scope->image->imported_metrics)
            if (imported_metric->text)
                arrput(info, *imported_metric);
        return info;
    }
    const struct bs_toolchain main = bs_main_toolchain(scope);
    if (!main.compiler || !main.version || !main.target)
        return info;
    const bs_string_id toolchain = bs_format("%s %s", main.compiler, main.version);
    const bs_string_id driver = bs_intern(strcmp(main.compiler, "GCC") == 0 ? "gcc" : "clang");
    const bs_string_id architecture = bs_intern_bytes(main.target, strcspn(main.target, "-"));
    add_entry(&info, "name",
              scope->image ? bs_intern(bs_path_get_file_name(scope->image->path)) : nullptr);
    add_entry(&info, "graalvm_version", toolchain);
    add_entry(&info, "java_version", main.standard);
    add_entry(&info, "vendor_version", toolchain);
    add_entry(&info, "graal_compiler.optimization_level", main.optimization);
    add_entry(&info, "graal_compiler.march", main.march ? main.march : architecture);
    add_entry(&info, "graal_compiler.pgo", main.pgo);
    add_entry(&info, "c_compiler",
              bs_format("%s (%s, %s, %s)", driver, strstr(main.target, "linux") ? "linux" : "none",
                        architecture, main.version));
    add_entry(&info, "garbage_collector", bs_intern("none"));
    return info;
}
