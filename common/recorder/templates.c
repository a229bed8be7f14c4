// Time and work by template instance, and by the set of a template's instances.
#include "recorder/state.h"

#include "model/safe_names.h"
#include "model/template_sets.h"
#include "util/array.h"

#include <string.h>
#include <sys/param.h>

[[gnu::always_inline]] static inline int32_t open_template(struct bs_template **templates,
                                                           struct bs_hash_map *slots, uint64_t key,
                                                           const void *entity) {
    const ptrdiff_t slot = bs_map_get_or_insert(slots, key, arrlen(*templates));
    if (slot == arrlen(*templates))
        arrput(*templates, ((struct bs_template){.cost.ordinal = (int32_t)slot, .entity = entity}));
    (*templates)[slot].open++;
    return (int32_t)slot;
}

// Saves each instantiation an error boundary of its own.
[[gnu::noinline]] static bool reserve_instantiations(struct bs_recorder *recorder) {
    BS_ERROR_BOUNDARY(false);
    enum { COUNT = 64 };
    arrsetcap(recorder->instantiations, arrlenu(recorder->instantiations) + COUNT);
    arrsetcap(recorder->instances, arrlenu(recorder->instances) + COUNT);
    arrsetcap(recorder->sets, arrlenu(recorder->sets) + COUNT);
    arrsetcap(recorder->triggers, arrlenu(recorder->triggers) + COUNT);
    bs_map_reserve(&recorder->instance_slots, arrlenu(recorder->instances) + COUNT);
    bs_map_reserve(&recorder->set_slots, arrlenu(recorder->sets) + COUNT);
    bs_map_reserve(&recorder->trigger_slots, arrlenu(recorder->triggers) + COUNT);
    recorder->reserved_instantiation_count = COUNT;
    return true;
}

[[gnu::hot]] void bs_template_enter(struct bs_recorder *recorder, uint64_t instance, uint64_t set,
                                    const void *entity, uint64_t location) {
    if (!recorder->reserved_instantiation_count && !reserve_instantiations(recorder))
        return;
    recorder->reserved_instantiation_count--;
    bs_map_prefetch(&recorder->instance_slots, instance);
    struct bs_instantiation entry = {
        .set = open_template(&recorder->sets, &recorder->set_slots, set, entity),
        .entity = entity,
        .entered_ns = recorder->last_ns,
        .entered_counters = recorder->frontend_counters,
    };
    entry.trigger = recorder->sets[entry.set].open == 1
                        ? bs_find_trigger(recorder, entry.set, location)
                        : BS_NO_SLOT;
    entry.instance =
        open_template(&recorder->instances, &recorder->instance_slots, instance, entity);
    arrput(recorder->instantiations, entry);
    if (recorder->instances[entry.instance].cost.count == 0) {
        recorder->instances[entry.instance].cost.count = 1;
        recorder->sets[entry.set].cost.count++;
        recorder->passes[recorder->instantiating].pass.runs++;
    }
}

static void close_template(struct bs_template *template, int64_t ns,
                           bs_frontend_counters counters) {
    if (--template->open == 0) {
        template->cost.total_ns += ns;
        template->cost.total_counters += counters;
    }
}

[[gnu::hot]] void bs_template_leave(struct bs_recorder *recorder) {
    if (!arrlen(recorder->instantiations))
        return;
    const struct bs_instantiation entry = arrpop(recorder->instantiations);
    const int64_t ns = recorder->last_ns - entry.entered_ns;
    const bs_frontend_counters counters = recorder->frontend_counters - entry.entered_counters;
    close_template(&recorder->instances[entry.instance], ns, counters);
    close_template(&recorder->sets[entry.set], ns, counters);
    if (entry.trigger != BS_NO_SLOT)
        recorder->triggers[entry.trigger].counters += counters;
    if (ns >= recorder->threshold_ns)
        bs_keep_span(recorder,
                     (struct bs_span){.kind = BS_SPAN_TEMPLATE,
                                      .stage = BS_STAGE_FRONTEND,
                                      .changed = BS_UNAVAILABLE},
                     entry.instance, ns);
}

// The namer is an adapter's C++.
static bs_string_id call_namer(bs_namer *namer, const void *entity, bool needs_arguments) {
    BS_SUSPEND_BOUNDARY();
    return namer(entity, needs_arguments);
}

[[gnu::cold]] static void name_instance(struct bs_template *instance, const void *entity,
                                        bs_namer *namer) {
    BS_ERROR_BOUNDARY();
    if (!instance->cost.name && namer)
        instance->cost.name = bs_shorten_name(call_namer(namer, entity, true));
}

[[gnu::cold]] static void name_set(struct bs_template *set, const void *entity, bs_namer *namer) {
    BS_ERROR_BOUNDARY();
    if (!set->cost.name && namer)
        set->cost.name = bs_shorten_name(bs_get_template_set(call_namer(namer, entity, false)));
}

// Totals only grow, so an instance below those that would be kept now has yet to earn a name.
static void raise_bar(struct bs_recorder *recorder) {
    int64_t *totals = nullptr;
    bs_each (slot, recorder->candidates)
        arrput(totals, bs_get_cost_work(&recorder->instances[*slot].cost));
    recorder->bar_steps = bs_find_min_kept_work(totals, BS_MAX_KEPT_TEMPLATES, 0);
}

[[gnu::cold]] static void add_candidate(struct bs_recorder *recorder,
                                        const struct bs_instantiation *entry, bs_namer *namer) {
    BS_ERROR_BOUNDARY();
    name_instance(&recorder->instances[entry->instance], entry->entity, namer);
    arrput(recorder->candidates, entry->instance);
    if (arrlen(recorder->candidates) % (BS_MAX_KEPT_TEMPLATES / 3) == 0)
        raise_bar(recorder);
}

[[gnu::hot]] void bs_name_open_templates(struct bs_recorder *recorder, bs_namer *namer) {
    bs_each (entry, recorder->instantiations) {
        const int64_t ns = recorder->last_ns - entry->entered_ns;
        const int64_t steps =
            recorder->frontend_counters[BS_WORK_STEPS] - entry->entered_counters[BS_WORK_STEPS];
        struct bs_template *instance = &recorder->instances[entry->instance];
        struct bs_template *set = &recorder->sets[entry->set];
        if (!instance->cost.name && bs_get_cost_work(&instance->cost) + steps >=
                                        MAX(recorder->bar_steps, BS_MIN_KEPT_STEPS))
            add_candidate(recorder, entry, namer);
        if (!instance->cost.name && ns >= recorder->threshold_ns)
            name_instance(instance, entry->entity, namer);
        if (!set->cost.name && bs_get_cost_work(&set->cost) + steps >= BS_MIN_KEPT_STEPS)
            name_set(set, entry->entity, namer);
    }
}

typedef void template_namer(struct bs_template *template, const void *entity, bs_namer *namer);

// Naming is expensive, so only those that will be kept get a name. Returns, from malloc, the name
// of each template that is kept, and otherwise null.
static bs_string_id *keep_templates(struct bs_instance **kept, struct bs_template *all,
                                    ptrdiff_t max_count, template_namer *name, bs_namer *namer) {
    struct bs_template *costly = nullptr;
    struct bs_cost rest = {};
    bs_each (template, all) {
        if (bs_get_cost_work(&template->cost) >= BS_MIN_KEPT_STEPS)
            arrput(costly, *template);
        else
            bs_add_to_remainder(&rest, &template->cost);
    }
    bs_sort(costly, bs_compare_costs);
    struct bs_cost *costs = nullptr;
    arrput(costs, rest);
    bs_each (template, costly) {
        if (template - costly < max_count)
            name(template, template->entity, namer);
        arrput(costs, template->cost);
    }
    bs_keep_costliest(&costs, max_count);
    bs_string_id *names = bs_allocate(arrlenu(all), sizeof *names);
    bs_each (cost, costs) {
        if (cost->name)
            names[cost->ordinal] = cost->name;
        struct bs_instance row = {cost->name, bs_round_to_us(cost->self_ns),
                                  bs_round_to_us(cost->total_ns), cost->count};
        bs_store_frontend_counters(row.self_counters, cost->self_counters);
        bs_store_frontend_counters(row.total_counters, cost->total_counters);
        arrput(*kept, row);
    }
    arrfree(costs);
    arrfree(costly);
    arrfree(all);
    return names;
}

void bs_finish_templates(struct bs_recorder *recorder, bs_namer *namer, bs_locator *locator) {
    bs_each (open, recorder->spans) {
        if (open->span.kind == BS_SPAN_TEMPLATE) {
            struct bs_template *instance = &recorder->instances[open->subject];
            name_instance(instance, instance->entity, namer);
            open->span.name = instance->cost.name;
        }
    }
    free((void *)keep_templates(&recorder->rows.templates, recorder->instances,
                                BS_MAX_KEPT_TEMPLATES, name_instance, namer));
    bs_string_id *set_names = keep_templates(&recorder->rows.template_sets, recorder->sets,
                                             BS_MAX_KEPT_TEMPLATES, name_set, namer);
    bs_finish_triggers(recorder, set_names, locator);
    free((void *)set_names);
    recorder->instances = recorder->sets = nullptr;
    recorder->reserved_instantiation_count = 0;
    arrfree(recorder->instantiations);
    arrfree(recorder->candidates);
    bs_map_free(&recorder->instance_slots);
    bs_map_free(&recorder->set_slots);
}
