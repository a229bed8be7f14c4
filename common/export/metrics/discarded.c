#include "export/metrics/discarded.h"

#include "util/array.h"

static void free_linked_functions(struct bs_linked_functions *linked) {
    bs_map_free(&linked->ids);
}

static struct bs_linked_functions list_linked_functions(const struct bs_scope *scope) {
    const struct bs_image *image = scope->image;
    struct bs_linked_functions linked = {};
    if (!image || image->kind > BS_SHARED_LIBRARY || image->stripped)
        return linked;
    bool has_local_symbol = false; // --discard-all removes them, and the hidden ones
    bs_each (symbol, image->symbols) {
        has_local_symbol |= symbol->local;
        if (bs_get_symbol_section(image, symbol)->area == BS_AREA_CODE)
            bs_map_add(&linked.ids, (uint64_t)bs_get_string_digest(symbol->name));
    }
    if (!has_local_symbol)
        free_linked_functions(&linked);
    return linked;
}

BS_DEFINE_FINDING(struct bs_linked_functions, bs_list_linked_functions, list_linked_functions,
                  free_linked_functions)

bool bs_is_discarded(const struct bs_linked_functions *linked, const struct bs_unit *unit,
                     const struct bs_function *function) {
    return function->emitted && unit->role != BS_ROLE_LTO_OBJECT && bs_map_count(&linked->ids) &&
           bs_map_find(&linked->ids, (uint64_t)function->id) < 0;
}
