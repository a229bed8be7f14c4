#include "analysis/function_names.h"

#include "model/column_table.h"
#include "util/array.h"

static void add_name(struct bs_function_names *names, bs_string_id name) {
    if (bs_map_get_or_insert(&names->positions, (uint64_t)bs_get_string_digest(name),
                             arrlen(names->names)) == arrlen(names->names))
        arrput(names->names, name);
}

static struct bs_function_names collect_function_names(const struct bs_scope *scope) {
    enum { ID_AND_NAME = 2 };
    struct bs_function_names names = {.all_symbols_known =
                                          arrlen(scope->links) > 0 && !scope->report->redacted};
    bs_each (link, scope->links) {
        names.all_symbols_known &= !(*link)->stripped;
        bs_each (symbol, (*link)->symbols)
            if (bs_get_symbol_section(*link, symbol)->area == BS_AREA_CODE &&
                bs_map_add(&names.linked, (uint64_t)bs_get_string_digest(symbol->name)))
                add_name(&names, symbol->name);
    }
    BS_AUTO_ARRAY struct bs_function *functions = nullptr;
    bs_each (unit, scope->units) {
        functions = bs_decode_first_columns((*unit)->functions.columns, functions, ID_AND_NAME);
        bs_each (function, functions)
            if (function->name)
                add_name(&names, function->name);
    }
    return names;
}

static void free_function_names(struct bs_function_names *names) {
    bs_map_free(&names->positions);
    bs_map_free(&names->linked);
    arrfree(names->names);
}

BS_DEFINE_FINDING(struct bs_function_names, bs_collect_function_names, collect_function_names,
                  free_function_names)

bs_string_id bs_get_function_name(const struct bs_function_names *names,
                                  const struct bs_function *function) {
    if (function->name)
        return function->name;
    const ptrdiff_t position = bs_map_find(&names->positions, (uint64_t)function->id);
    return position < 0 ? nullptr : names->names[position];
}
