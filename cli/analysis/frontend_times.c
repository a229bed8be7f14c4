#include "analysis/frontend_times.h"

#include "export/metrics/times.h"
#include "model/column_table.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <math.h>
#include <string.h>

struct time_list {
    struct bs_frontend_times times;
    struct bs_hash_map indexes;
    struct bs_weights weights;         // of the unit that is being added
    const struct bs_unit **last_units; // an array, with one for each row
};

// A unit may have reached one header by two paths.
static void add_time(struct time_list *list, const struct bs_unit *unit,
                     const struct bs_instance *cost) {
    struct bs_frontend_time *row =
        bs_get_or_append(list->times.rows, &list->indexes, bs_pointer_key(cost->name), cost->name);
    const ptrdiff_t index = row - list->times.rows;
    if (index == arrlen(list->last_units))
        arrput(list->last_units, nullptr);
    row->total_work +=
        bs_has_work(unit) ? bs_weigh_frontend(list->weights, cost->total_counters) : NAN;
    row->self_work +=
        bs_has_work(unit) ? bs_weigh_frontend(list->weights, cost->self_counters) : NAN;
    list->times.has_untimed_unit |= !bs_has_row_times(unit);
    if (!bs_has_row_times(unit))
        return;
    row->is_timed = true;
    row->unit_count += list->last_units[index] != unit;
    list->last_units[index] = unit;
    row->count += cost->count;
    row->total_us += cost->name ? bs_get_working_us(unit, 1) * (double)cost->total_us : 0;
    row->self_us += bs_get_working_us(unit, 1) * (double)cost->self_us;
    list->times.is_estimated |= unit->estimated;
}

static void add_unit(struct time_list *list, const struct bs_unit *unit,
                     enum bs_frontend_subject subject) {
    list->weights = bs_get_weights(&unit->toolchain);
    if (subject == BS_HEADERS)
        bs_each_row (header, unit->headers) {
            struct bs_instance cost = {header->name, header->self_us, header->total_us,
                                       header->count};
            memcpy(cost.self_counters, header->self_counters, sizeof cost.self_counters);
            memcpy(cost.total_counters, header->total_counters, sizeof cost.total_counters);
            add_time(list, unit, &cost);
        }
    else if (subject == BS_TEMPLATE_INSTANCES)
        bs_each_row (instance, unit->templates)
            add_time(list, unit, instance);
    else
        bs_each_row (set, unit->template_sets)
            add_time(list, unit, set);
}

static int compare_total_times(const void *first, const void *second) {
    const struct bs_frontend_time *left = first;
    const struct bs_frontend_time *right = second;
    int order = bs_order(!left->name, !right->name);
    order = order ? order : bs_order(right->total_us, left->total_us);
    return order ? order : bs_compare_strings(left->name, right->name);
}

static int compare_total_work(const void *first, const void *second) {
    const struct bs_frontend_time *left = first;
    const struct bs_frontend_time *right = second;
    const int order = left->name && right->name
                          ? bs_order(fmax(right->total_work, 0), fmax(left->total_work, 0))
                          : 0;
    return order ? order : compare_total_times(first, second);
}

struct bs_frontend_times bs_measure_frontend(const struct bs_scope *scope,
                                             enum bs_frontend_subject subject) {
    struct time_list list = {};
    bs_each (unit, scope->units)
        if (!(*unit)->is_reused || bs_has_work(*unit))
            add_unit(&list, *unit, subject);
    bs_map_free(&list.indexes);
    arrfree(list.last_units);
    bs_sort(list.times.rows,
            list.times.has_untimed_unit ? compare_total_work : compare_total_times);
    return list.times;
}

// A chain of includers, up to the source. Units that differ only in their source share one.
struct chain {
    bs_string_id header;
    ptrdiff_t includer; // a chain, or -1 for the source
    bs_string_id example_source;
    int64_t unit_count;
};

struct chain_set {
    struct chain *chains;
    struct bs_hash_map indexes;
};

// An includer has at least as much work as what it includes, so its row is mostly done already.
// `done` has the chain of each header of this unit so far.
static ptrdiff_t add_chain(struct chain_set *set, const struct bs_unit *unit,
                           const struct bs_header *headers, const struct bs_header *header,
                           struct bs_hash_map *done, int depth) {
    enum { MAX_DEPTH = 64 };
    const ptrdiff_t known = bs_map_find(done, bs_pointer_key(header->name));
    if (known >= 0)
        return known;
    ptrdiff_t includer = header->parent ? bs_map_find(done, bs_pointer_key(header->parent)) : -1;
    const struct bs_header *parent = headers;
    while (header->parent && includer < 0 && parent != bs_end(headers) &&
           parent->name != header->parent)
        parent++;
    if (header->parent && includer < 0 && parent != bs_end(headers) && depth < MAX_DEPTH)
        includer = add_chain(set, unit, headers, parent, done, depth + 1);
    if (header->parent && includer < 0)
        return -1;
    struct chain *chain =
        bs_get_or_append(set->chains, &set->indexes,
                         bs_combine_keys(bs_pointer_key(header->name), (uint64_t)includer),
                         header->name, includer, unit->source);
    chain->unit_count++;
    bs_map_set(done, bs_pointer_key(header->name), chain - set->chains);
    return chain - set->chains;
}

static bs_string_id format_chain(const struct chain *chains, const struct chain *last) {
    bs_string_id text = "";
    for (const struct chain *chain = last; chain->includer >= 0; chain = &chains[chain->includer])
        text = bs_format(" → %s%s", bs_path_get_file_name(chains[chain->includer].header), text);
    return bs_format("%s%s", bs_path_get_file_name(last->example_source), text);
}

void bs_find_include_chains(const struct bs_scope *scope, struct bs_frontend_times *times) {
    struct chain_set set = {};
    BS_AUTO_ARRAY struct bs_header *headers = nullptr;
    bs_each (unit, scope->units) {
        headers =
            bs_decode_first_columns((*unit)->headers.columns, headers, BS_HEADER_PATH_COLUMN_COUNT);
        struct bs_hash_map done = {};
        bs_map_reserve(&done, arrlenu(headers));
        bs_each (header, headers)
            if (header->name)
                add_chain(&set, *unit, headers, header, &done, 0);
        bs_map_free(&done);
    }
    struct bs_hash_map usual_chains = {};
    bs_each (chain, set.chains)
        if (chain->unit_count >
            set.chains[bs_map_get_or_insert(&usual_chains, bs_pointer_key(chain->header),
                                            chain - set.chains)]
                .unit_count)
            bs_map_set(&usual_chains, bs_pointer_key(chain->header), chain - set.chains);
    bs_each (row, times->rows) {
        const ptrdiff_t index = bs_map_find(&usual_chains, bs_pointer_key(row->name));
        row->include_chain = index < 0 ? nullptr : format_chain(set.chains, &set.chains[index]);
    }
    bs_map_free(&usual_chains);
    bs_map_free(&set.indexes);
    arrfree(set.chains);
}
