#include "analysis/diff/measurement_pairs.h"

#include "analysis/diff/lambda_pairs.h"
#include "analysis/diff/unit_pairs.h"
#include "analysis/symbol_names.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum pairing : uint8_t { BY_NAME, AS_FILES, AS_SYMBOLS, AS_PASSES };

static enum pairing get_pairing(enum bs_breakdown breakdown) {
    if (breakdown == BS_SYMBOL_BYTES || breakdown == BS_FUNCTION_CHECKS ||
        breakdown == BS_FUNCTION_TIME)
        return AS_SYMBOLS;
    if (breakdown >= BS_SECTION_BYTES && breakdown <= BS_FAMILY_TIME)
        return BY_NAME;
    return breakdown == BS_PASS_TIME ? AS_PASSES : AS_FILES;
}

struct pair_builder {
    enum pairing pairing;
    bool takes_maximum; // of the values under one name, and not their sum
    struct bs_measurement_pair *pairs;
    struct bs_hash_map indexes;
    struct bs_unit_pair *unit_pairs;
    struct bs_hash_map renamed_units; // by the old source: an index into unit_pairs
};

// "InstCombinePass" and "instcombine" are one pass, and so are "fre1" and "fre3".
static bs_string_id get_pass_key(bs_string_id name) {
    char *letters = nullptr;
    for (const char *at = name; *at; at++)
        if (isalpha((unsigned char)*at))
            arrput(letters, (char)tolower((unsigned char)*at));
    arrput(letters, '\0');
    const size_t suffix = bs_ends_with(letters, "pass") ? strlen("pass") : 0;
    const bs_string_id key = bs_intern_bytes(letters, strlen(letters) - suffix);
    arrfree(letters);
    return key;
}

static void add_value(struct bs_measurement_side *side, ptrdiff_t run, double value) {
    while (arrlen(side->values) <= run)
        arrput(side->values, 0);
    side->values[run] += value;
}

static void find_renamed_units(struct pair_builder *builder, const struct bs_subject *subject) {
    builder->unit_pairs = bs_pair_units(subject->before, subject->after);
    bs_each (pair, builder->unit_pairs)
        bs_map_get_or_insert(&builder->renamed_units, bs_pointer_key(pair->before->source),
                             pair - builder->unit_pairs);
}

// The name that a file of either side has in the new build.
static bs_string_id get_new_file_name(const struct pair_builder *builder, int side,
                                      bs_string_id file) {
    const ptrdiff_t index =
        side == 0 ? bs_map_find(&builder->renamed_units, bs_pointer_key(file)) : -1;
    return index < 0 ? file : builder->unit_pairs[index].after->source;
}

static void add_measurement(struct pair_builder *builder, const struct bs_measurement *measurement,
                            int side, ptrdiff_t run) {
    const enum pairing pairing = builder->pairing;
    // A name in brackets, as that of a library's member, has no clone's suffix.
    const bs_string_id name = pairing == AS_SYMBOLS && *measurement->name != '['
                                  ? bs_strip_clone_suffix(measurement->name)
                                  : measurement->name;
    const bs_string_id key = pairing == AS_PASSES  ? get_pass_key(name)
                             : pairing == AS_FILES ? get_new_file_name(builder, side, name)
                                                   : name;
    // Two units may each have a symbol of one name.
    const bs_string_id group = pairing == AS_SYMBOLS
                                   ? get_new_file_name(builder, side, measurement->group)
                                   : measurement->group;
    struct bs_measurement_pair *pair = bs_get_or_append(
        builder->pairs, &builder->indexes,
        bs_combine_keys(bs_pointer_key(key), pairing == AS_SYMBOLS ? bs_pointer_key(group) : 0),
        .is_synthetic = measurement->is_synthetic);
    if (!pair->sides[side].name)
        pair->sides[side].name = name;
    pair->group = group ? group : pair->group;
    if (side == 1 && measurement->folded_into)
        pair->folded_into = measurement->folded_into;
    pair->sides[side].count += run == 0;
    struct bs_measurement_side *values = &pair->sides[side];
    const bool is_repeated_peak = builder->takes_maximum && arrlen(values->values) > run;
    add_value(values, run,
              is_repeated_peak ? fmax(measurement->value - values->values[run], 0)
                               : measurement->value);
}

// libstdc++ renames its private members by their last word, as _M_realloc_insert to
// _M_realloc_append.
static bs_string_id get_symbol_alias(bs_string_id symbol) {
    static const char private_mark[] = "::_M_";
    const bs_string_id name = bs_get_qualified_name(symbol);
    const char *member = bs_starts_with(name, "std::") ? strstr(name, private_mark) : nullptr;
    const char *tokens = member ? member + strlen(private_mark) : nullptr;
    const char *last = tokens ? memrchr(tokens, '_', strcspn(tokens, "<:[")) : nullptr;
    return last ? bs_format("%.*s_*", (int)(last - name), name) : name;
}

// What a measurement that only one side has may share with its partner under another name.
static bs_string_id get_alias(enum pairing pairing, bs_string_id name, bs_string_id group) {
    switch (pairing) {
    case AS_FILES:
        return bs_intern(bs_path_get_file_name(name));
    case AS_SYMBOLS:
        return get_symbol_alias(name);
    case AS_PASSES:
        return group;
    default:
        return name;
    }
}

static void move_side(struct bs_measurement_side *into, struct bs_measurement_side *from,
                      bs_string_id pooled_name) {
    if (from->name)
        into->name = into->name ? pooled_name : from->name;
    into->count += from->count;
    bs_each (value, from->values)
        add_value(into, value - from->values, *value);
    arrfree(from->values);
    *from = (struct bs_measurement_side){};
}

// Joins the pairs that have no partner, where both sides have some under one alias.
static void pair_leftovers(struct bs_measurement_pair *pairs, enum pairing pairing) {
    bs_string_id *aliases = nullptr;
    struct bs_hash_map seen[2] = {};
    bs_each (pair, pairs) {
        const int side = pair->sides[1].name != nullptr;
        const bool lone = pair->sides[side].name && !pair->sides[!side].name && !pair->is_synthetic;
        arrput(aliases, lone ? get_alias(pairing, pair->sides[side].name, pair->group) : nullptr);
        bs_map_get_or_insert(&seen[side], bs_pointer_key(arrlast(aliases)), pair - pairs);
    }
    bs_each (pair, pairs) {
        const bs_string_id alias = aliases[pair - pairs];
        const ptrdiff_t home = bs_map_find(&seen[1], bs_pointer_key(alias));
        if (!alias || home < 0 || home == pair - pairs ||
            bs_map_find(&seen[0], bs_pointer_key(alias)) < 0)
            continue;
        const bs_string_id pooled =
            pairing == AS_PASSES ? bs_format("[renamed %s passes]", alias) : alias;
        for (int side = 0; side < 2; side++)
            move_side(&pairs[home].sides[side], &pair->sides[side], pooled);
    }
    arrfree(aliases);
    bs_map_free(&seen[0]);
    bs_map_free(&seen[1]);
}

bool bs_is_stratified(const struct bs_subject *subject, enum bs_breakdown breakdown) {
    return bs_has_paired_runs(subject) && breakdown >= BS_COMPILE_TIME && breakdown <= BS_PASS_TIME;
}

// The runs of one side list the same units in the same order.
static void add_strata(struct pair_builder *builder, const struct bs_subject *subject,
                       struct bs_cause_query query) {
    BS_AUTO_ARRAY struct bs_unit_pair *units = bs_pair_units(subject->before, subject->after);
    const ptrdiff_t run_count = arrlen(subject->after);
    bs_each (pair, units) {
        for (ptrdiff_t i = 0; i < 2 * run_count; i++) {
            const struct bs_scope *runs = i % 2 ? subject->after : subject->before;
            const struct bs_report *report = runs[i / 2].report;
            struct bs_scope scope = bs_create_unit_scope(
                report, &report->units[(i % 2 ? pair->after : pair->before) - runs->report->units]);
            BS_AUTO_ARRAY struct bs_measurement *measurements = bs_take_measurements(&scope, query);
            bs_each (measurement, measurements)
                add_measurement(builder, measurement, (int)(i % 2),
                                ((pair - units) % BS_STRATUM_COUNT * run_count) + (i / 2));
            bs_free_scope(&scope);
        }
    }
}

struct bs_measurement_pair *bs_pair_measurements(const struct bs_subject *subject,
                                                 struct bs_cause_query query) {
    struct pair_builder builder = {get_pairing(query.breakdown),
                                   query.breakdown == BS_STEP_PEAK_RSS};
    if (builder.pairing == AS_FILES || builder.pairing == AS_SYMBOLS)
        find_renamed_units(&builder, subject);
    const bool is_time = bs_get_breakdown_measure(query.breakdown) == BS_SECONDS;
    const struct bs_scope *const runs[2] = {subject->before, subject->after};
    const bool is_stratified = bs_is_stratified(subject, query.breakdown);
    if (is_stratified)
        add_strata(&builder, subject, query);
    for (int side = 0; side < 2 && !is_stratified; side++) {
        for (ptrdiff_t run = 0; run < (is_time ? arrlen(runs[side]) : 1); run++) {
            BS_AUTO_ARRAY struct bs_measurement *measurements =
                bs_take_measurements(&runs[side][run], query);
            bs_each (measurement, measurements)
                add_measurement(&builder, measurement, side, run);
        }
    }
    if (builder.pairing == AS_SYMBOLS) {
        bs_pair_renumbered_lambdas(builder.pairs);
        // A symbol may have moved to another unit.
        pair_leftovers(builder.pairs, BY_NAME);
    }
    pair_leftovers(builder.pairs, builder.pairing);
    bs_map_free(&builder.indexes);
    bs_map_free(&builder.renamed_units);
    arrfree(builder.unit_pairs);
    return builder.pairs;
}

void bs_free_measurement_pairs(struct bs_measurement_pair *pairs) {
    bs_each (pair, pairs) {
        arrfree(pair->sides[0].values);
        arrfree(pair->sides[1].values);
    }
    arrfree(pairs);
}
