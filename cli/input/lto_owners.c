// Several units may define a local symbol of one name. GCC's link-time work tells which unit each
// is from. LLVM's does not, but it lays the units out in link order.
#include "input/lto_owners.h"

#include "model/column_table.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <string.h>

// The inputs that have one key, in link order.
struct input_list {
    int32_t *inputs;
    struct bs_symbol **symbols; // of the image, if those inputs define a local symbol of this name
};

struct input_lists {
    struct input_list *lists;
    struct bs_hash_map indexes;
};

struct owner_finder {
    const struct bs_report *report;
    struct bs_image *image;
    struct input_lists locals;  // by the digest of a symbol
    struct input_lists sources; // by the file name of a source
    struct bs_hash_map globals; // the first input that defines each function
    struct bs_symbol_origin *origins;
    struct bs_hash_map origin_indexes;
};

static const struct bs_unit *get_lto_unit(const struct owner_finder *finder, int32_t input) {
    const struct bs_unit *unit =
        input < 0 ? nullptr : bs_get_input_unit(finder->report, &finder->image->inputs[input]);
    return unit && unit->role == BS_ROLE_LTO_OBJECT ? unit : nullptr;
}

static struct input_list *find_list(const struct input_lists *lists, uint64_t key) {
    const ptrdiff_t index = bs_map_find(&lists->indexes, key);
    return index < 0 ? nullptr : &lists->lists[index];
}

static void add_to_list(struct input_lists *lists, uint64_t key, int32_t input) {
    struct input_list *list = bs_get_or_append(lists->lists, &lists->indexes, key, nullptr);
    if (!list->inputs || arrlast(list->inputs) != input)
        arrput(list->inputs, input);
}

static void free_lists(struct input_lists *lists) {
    bs_each (list, lists->lists) {
        arrfree(list->inputs);
        arrfree(list->symbols);
    }
    arrfree(lists->lists);
    bs_map_free(&lists->indexes);
}

static uint64_t get_file_name_key(bs_string_id path) {
    return bs_pointer_key(bs_intern(bs_path_get_file_name(path)));
}

// Without a list of what the object defines, every function that was lowered may be in it.
static void add_definitions(struct owner_finder *finder, const struct bs_unit *unit,
                            int32_t input) {
    add_to_list(&finder->sources, get_file_name_key(unit->source), input);
    bs_each_row (symbol, unit->local_symbols)
        add_to_list(&finder->locals, (uint64_t)symbol->id, input);
    bs_each_row (function, unit->functions) {
        if (!function->local)
            bs_map_get_or_insert(&finder->globals, (uint64_t)function->id, input);
        else if (!bs_count_rows(unit->local_symbols.columns))
            add_to_list(&finder->locals, (uint64_t)function->id, input);
    }
}

// Without `run`, link-time work names no link.
static void add_origins(struct owner_finder *finder) {
    bs_each (unit, finder->report->units)
        if (unit->role == BS_ROLE_LINK_TIME &&
            (unit->link ? unit->link == finder->image->link : arrlen(finder->report->images) == 1))
            bs_each_row (origin, unit->symbol_origins)
                bs_get_or_append(finder->origins, &finder->origin_indexes, (uint64_t)origin->id,
                                 origin->id, origin->source, origin->file);
}

// `spelling` is relative to the directory of a compile, which is not known.
static bool may_be_path(bs_string_id path, const char *spelling) {
    while (bs_starts_with(spelling, "./") || bs_starts_with(spelling, "../"))
        spelling = strchr(spelling, '/') + 1;
    const char *const suffix = bs_path_join("/", spelling);
    const char *const rooted = bs_path_join("/", path);
    return bs_ends_with(rooted, suffix) || (*path != '/' && bs_ends_with(suffix, rooted));
}

// Returns the one input that fits best, or -1.
static int32_t find_origin_input(const struct owner_finder *finder,
                                 const struct bs_symbol_origin *origin) {
    const bs_string_id source = origin->source ? origin->source : origin->file;
    const struct input_list *list =
        source ? find_list(&finder->sources, get_file_name_key(source)) : nullptr;
    int32_t best_input = -1;
    int best_score = 0;
    bs_each (input, list ? list->inputs : nullptr) {
        const bs_string_id path = get_lto_unit(finder, *input)->source;
        const int score = path == origin->file ? 3 : may_be_path(path, source) ? 2 : 1;
        if (score >= best_score)
            best_input = score > best_score ? *input : -1;
        best_score = score > best_score ? score : best_score;
    }
    return best_input;
}

// Each step of the compiler adds a suffix, as in "compute.lto_priv.0.cold".
static bs_string_id remove_last_suffix(bs_string_id name) {
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? bs_intern_bytes(name, (size_t)(dot - name)) : nullptr;
}

// Leaves a symbol that several inputs may have defined in their list.
static void find_owner(struct owner_finder *finder, struct bs_symbol *symbol) {
    for (bs_string_id name = symbol->name; name; name = remove_last_suffix(name)) {
        const uint64_t id = (uint64_t)bs_get_string_digest(name);
        const ptrdiff_t origin_index = bs_map_find(&finder->origin_indexes, id);
        int32_t input =
            origin_index < 0 ? -1 : find_origin_input(finder, &finder->origins[origin_index]);
        struct input_list *list =
            input < 0 && symbol->input.index < 0 ? find_list(&finder->locals, id) : nullptr;
        if (list && arrlen(list->inputs) > 1) {
            arrput(list->symbols, symbol);
            return;
        }
        if (input < 0 && symbol->input.index < 0)
            input = list ? *list->inputs : (int32_t)bs_map_find(&finder->globals, id);
        if (input >= 0) {
            symbol->input.index = input;
            return;
        }
    }
}

// ThinLTO adds ".llvm.HASH" to a local symbol that another module refers to.
static bs_string_id get_unpromoted_name(const struct bs_symbol *symbol) {
    const char *suffix = strstr(symbol->name, ".llvm.");
    return suffix ? bs_intern_bytes(symbol->name, (size_t)(suffix - symbol->name)) : symbol->name;
}

// Full LTO numbers the later ones of a name in link order: "compute", "compute.3", "compute.17".
static bool is_numbered_name(const char *name, const char *shortest) {
    if (!bs_starts_with(name, shortest))
        return false;
    const char *suffix = name + strlen(shortest);
    return !*suffix || (*suffix == '.' && !suffix[1 + strspn(suffix + 1, "0123456789")]);
}

static int compare_numbered_names(const void *first, const void *second) {
    const struct bs_symbol *left = *(const struct bs_symbol *const *)first;
    const struct bs_symbol *right = *(const struct bs_symbol *const *)second;
    const int order = strverscmp(get_unpromoted_name(left), get_unpromoted_name(right));
    return order ? order : bs_order(left, right);
}

// If every definition is in the image, their order tells which is which. ThinLTO keeps their names,
// and then only addresses in one section have an order.
static bool assign_by_rank(struct input_list *list) {
    if (arrlen(list->symbols) != arrlen(list->inputs))
        return false;
    bs_sort(list->symbols, compare_numbered_names);
    for (ptrdiff_t i = 1; i < arrlen(list->symbols); i++) {
        const struct bs_symbol *symbol = list->symbols[i];
        const struct bs_symbol *previous = list->symbols[i - 1];
        const bs_string_id name = get_unpromoted_name(symbol);
        if (!is_numbered_name(name, get_unpromoted_name(*list->symbols)) ||
            (name == get_unpromoted_name(previous) &&
             symbol->section.index != previous->section.index))
            return false;
    }
    for (ptrdiff_t i = 0; i < arrlen(list->symbols); i++)
        list->symbols[i]->input.index = list->inputs[i];
    return true;
}

// The input of the nearest symbol in the same section that is from an LTO object, or `otherwise`.
static int32_t find_neighbor_input(const struct owner_finder *finder,
                                   const struct bs_symbol *symbol, int step, int32_t otherwise) {
    enum { MAX_DISTANCE = 64 };
    const struct bs_symbol *symbols = finder->image->symbols;
    for (ptrdiff_t i = symbol - symbols + step, distance = 0;
         i >= 0 && i < arrlen(symbols) && distance < MAX_DISTANCE &&
         symbols[i].section.index == symbol->section.index;
         i += step, distance++)
        if (get_lto_unit(finder, symbols[i].input.index))
            return symbols[i].input.index;
    return otherwise;
}

static void assign_by_neighbors(const struct owner_finder *finder, const struct input_list *list,
                                struct bs_symbol *symbol) {
    const int32_t first = find_neighbor_input(finder, symbol, -1, 0);
    const int32_t last = find_neighbor_input(finder, symbol, 1, INT32_MAX);
    int32_t owner = -1;
    bs_each (input, list->inputs) {
        if (*input < first || *input > last)
            continue;
        if (owner >= 0)
            return;
        owner = *input;
    }
    symbol->input.index = owner;
}

static bool is_from_llvm(const struct owner_finder *finder, const struct input_list *list) {
    bs_each (input, list->inputs)
        if (!bs_count_rows(get_lto_unit(finder, *input)->local_symbols.columns))
            return false;
    return true;
}

static void find_image_owners(const struct bs_report *report, struct bs_image *image) {
    struct owner_finder finder = {report, image};
    for (int32_t input = 0; input < arrlen(image->inputs); input++)
        if (get_lto_unit(&finder, input))
            add_definitions(&finder, get_lto_unit(&finder, input), input);
    if (!finder.sources.lists)
        return;
    add_origins(&finder);
    // The link takes a local that it does not know for a global of that name.
    bs_each (symbol, image->symbols)
        if (symbol->input.index < 0 ||
            (symbol->local && get_lto_unit(&finder, symbol->input.index)))
            find_owner(&finder, symbol);
    bs_each (list, finder.locals.lists)
        if (!list->symbols || !is_from_llvm(&finder, list) || assign_by_rank(list))
            arrfree(list->symbols);
    bs_each (list, finder.locals.lists)
        bs_each (symbol, list->symbols)
            assign_by_neighbors(&finder, list, *symbol);
    free_lists(&finder.locals);
    free_lists(&finder.sources);
    bs_map_free(&finder.globals);
    bs_map_free(&finder.origin_indexes);
    arrfree(finder.origins);
}

void bs_find_lto_owners(struct bs_report *report) {
    bs_each (image, report->redacted ? nullptr : report->images)
        find_image_owners(report, image);
}
