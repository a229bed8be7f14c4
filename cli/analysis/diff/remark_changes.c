#include "analysis/diff/remark_changes.h"

#include "analysis/diff/diff.h"
#include "analysis/diff/remark_loop_pairs.h"
#include "analysis/diff/unit_pairs.h"
#include "analysis/symbol_names.h"
#include "export/metrics/coverage.h"
#include "export/metrics/remarks.h"
#include "model/column_table.h"
#include "util/quantities.h"

enum side : uint8_t { BEFORE, AFTER, SIDE_COUNT };
enum { MAX_LISTED_LOOPS = 3 };

// The calls from one function to another.
struct call_tally {
    bs_string_id function; // demangled
    bs_string_id callee;   // a symbol
    bs_string_id demangled_callee;
    bs_string_id reason; // why the new build did not inline one, or null
    int32_t counts[SIDE_COUNT][BS_REMARK_OUTCOME_COUNT];
};

struct bs_remark_changes {
    struct bs_loop *loops[SIDE_COUNT];
    struct bs_loop *source_loops[SIDE_COUNT]; // over all functions
    struct call_tally *calls;
    struct bs_hash_map emitted_functions[SIDE_COUNT]; // the digests of their symbols
};

static bool has_all_remarks(const struct bs_scope *scope) {
    return scope && arrlen(scope->units) &&
           bs_count_units_with_remarks(scope) == arrlen(scope->units) && bs_has_complete_lto(scope);
}

static struct bs_hash_map find_unchanged_files(const struct bs_subject *subject) {
    struct bs_hash_map files = {};
    BS_AUTO_ARRAY struct bs_unit_pair *pairs = bs_pair_units(subject->before, subject->after);
    bs_each (pair, pairs)
        if (pair->after->source_digest >= 0 &&
            pair->before->source_digest == pair->after->source_digest)
            bs_map_add(&files, bs_pointer_key(pair->after->source));
    return files;
}

// Demangles each symbol once. The variants of a constructor have one demangled name.
struct name_cache {
    struct bs_hash_map indexes;
    bs_string_id *names;
};

static bs_string_id get_demangled_name(struct name_cache *cache, bs_string_id symbol) {
    const ptrdiff_t index =
        bs_map_get_or_insert(&cache->indexes, bs_pointer_key(symbol), arrlen(cache->names));
    if (index == arrlen(cache->names))
        arrput(cache->names, bs_demangle(symbol));
    return cache->names[index];
}

static struct call_tally *tally_calls(struct bs_remark *const remarks[static SIDE_COUNT]) {
    struct call_tally *calls = nullptr;
    struct bs_hash_map indexes = {};
    struct name_cache cache = {};
    for (int side = BEFORE; side < SIDE_COUNT; side++) {
        bs_each (remark, remarks[side]) {
            if (remark->kind != BS_INLINING || !remark->callee)
                continue;
            const bs_string_id function = get_demangled_name(&cache, remark->function);
            const bs_string_id callee = get_demangled_name(&cache, remark->callee);
            // GCC splits a function, and may inline the part back.
            if (function == callee)
                continue;
            struct call_tally *tally = bs_get_or_append(
                calls, &indexes, bs_combine_keys(bs_pointer_key(function), bs_pointer_key(callee)),
                .function = function, .callee = remark->callee, .demangled_callee = callee);
            if (side == AFTER && remark->outcome == BS_MISSED)
                tally->reason = remark->reason;
            tally->counts[side][remark->outcome]++;
        }
    }
    bs_map_free(&indexes);
    bs_map_free(&cache.indexes);
    arrfree(cache.names);
    return calls;
}

struct bs_remark_changes *bs_compare_remarks(const struct bs_subject *subject) {
    if (!has_all_remarks(subject->before) || !has_all_remarks(subject->after) ||
        !bs_names_pair(subject))
        return nullptr;
    struct bs_remark_changes *changes = bs_allocate(1, sizeof *changes);
    const struct bs_scope *const scopes[] = {subject->before, subject->after};
    struct bs_remark *remarks[SIDE_COUNT];
    for (int side = BEFORE; side < SIDE_COUNT; side++) {
        remarks[side] = bs_collect_remarks(scopes[side]);
        changes->loops[side] = bs_list_loops(remarks[side], false);
        changes->source_loops[side] = bs_list_loops(remarks[side], true);
        bs_each (unit, scopes[side]->units)
            bs_each_row (function, (*unit)->functions)
                if (function->emitted)
                    bs_map_add(&changes->emitted_functions[side], (uint64_t)function->id);
    }
    changes->calls = tally_calls(remarks);
    struct bs_hash_map unchanged_files = find_unchanged_files(subject);
    bs_pair_loops(changes->loops[BEFORE], changes->loops[AFTER], &unchanged_files);
    bs_pair_loops(changes->source_loops[BEFORE], changes->source_loops[AFTER], &unchanged_files);
    bs_map_free(&unchanged_files);
    arrfree(remarks[BEFORE]);
    arrfree(remarks[AFTER]);
    return changes;
}

void bs_free_remark_changes(struct bs_remark_changes *changes) {
    if (!changes)
        return;
    for (int side = BEFORE; side < SIDE_COUNT; side++) {
        arrfree(changes->loops[side]);
        arrfree(changes->source_loops[side]);
        bs_map_free(&changes->emitted_functions[side]);
    }
    arrfree(changes->calls);
    free(changes);
}

// Null for a loop without a line.
static bs_string_id format_location(const struct bs_loop *loop) {
    return loop->file && loop->line ? bs_format("%s:%d", loop->file, loop->line) : nullptr;
}

// Takes an array of texts.
static bs_string_id list_first_texts(const bs_string_id *texts) {
    bs_string_id list = nullptr;
    for (ptrdiff_t i = 0; i < arrlen(texts) && i < MAX_LISTED_LOOPS; i++)
        list = bs_join_texts(list, ", ", texts[i]);
    return arrlen(texts) > MAX_LISTED_LOOPS
               ? bs_format("%s and %td more", list, arrlen(texts) - MAX_LISTED_LOOPS)
               : list;
}

// Whether the optimization was applied to `loop` and not to its counterpart. Compilers unroll a
// vectorized loop's remainder, which is no decision of its own.
static bool is_applied_exclusively(const struct bs_loop *loop, enum bs_remark_kind kind) {
    const struct bs_loop other = loop->counterpart ? *loop->counterpart : (struct bs_loop){};
    if (kind == BS_VECTORIZATION)
        return loop->is_vectorized && !other.is_vectorized;
    return loop->is_unrolled && !other.is_unrolled && !loop->is_vectorized && !other.is_vectorized;
}

// For the loops of `function` to which the optimization `kind` was applied on `side` alone.
static bs_string_id describe_loops(const struct bs_remark_changes *changes, bs_string_id function,
                                   enum bs_remark_kind kind, enum side side) {
    BS_AUTO_ARRAY bs_string_id *locations = nullptr;
    int64_t count = 0;
    bs_each (loop, changes->loops[side]) {
        if (loop->function != function || !is_applied_exclusively(loop, kind))
            continue;
        count++;
        const bs_string_id location =
            format_location(side == BEFORE && loop->counterpart ? loop->counterpart : loop);
        if (location && kind == BS_VECTORIZATION)
            arrput(locations, location);
    }
    if (!count)
        return nullptr;
    const bs_string_id text =
        bs_format("%s %s %s", bs_format_count(count, "loop"), side == AFTER ? "newly" : "no longer",
                  kind == BS_VECTORIZATION ? "vectorized" : "unrolled");
    return locations ? bs_format("%s (%s)", text, list_first_texts(locations)) : text;
}

// The number of calls that were inlined on `side` and remained calls on the other. A callee that
// the other side does not have, as a helper of another standard library, is no changed decision.
static int32_t count_exclusive_inlinings(const struct bs_remark_changes *changes,
                                         const struct call_tally *tally, enum side side) {
    const int32_t *counts = tally->counts[side];
    const int32_t *other_counts = tally->counts[!side];
    // A call to a function of another unit has no remark.
    const bool was_external = !other_counts[BS_APPLIED] && !other_counts[BS_MISSED] &&
                              bs_map_find(&changes->emitted_functions[!side],
                                          (uint64_t)bs_get_string_digest(tally->callee)) >= 0;
    return was_external || other_counts[BS_MISSED] > counts[BS_MISSED]
               ? counts[BS_APPLIED] - other_counts[BS_APPLIED]
               : 0;
}

// Names the callee with the most changed calls.
static bs_string_id describe_calls(const struct bs_remark_changes *changes, bs_string_id function,
                                   enum side side) {
    bs_string_id callee = nullptr;
    int32_t max_call_count = 0;
    int64_t callee_count = 0;
    bs_each (tally, changes->calls) {
        const int32_t call_count =
            tally->function == function ? count_exclusive_inlinings(changes, tally, side) : 0;
        callee_count += call_count > 0;
        if (call_count > max_call_count) {
            max_call_count = call_count;
            callee = tally->callee;
        }
    }
    if (!callee)
        return nullptr;
    const bs_string_id text = bs_format("%s inlines %s", side == AFTER ? "now" : "no longer",
                                        bs_get_qualified_name(callee));
    return callee_count > 1 ? bs_format("%s and %s more", text, bs_format_integer(callee_count - 1))
                            : text;
}

// Explains a function that appears or disappears. Names the first caller whose decision changed.
static bs_string_id describe_callers(const struct bs_remark_changes *changes, bs_string_id function,
                                     enum side side) {
    bs_each (tally, changes->calls) {
        if (tally->demangled_callee != function ||
            count_exclusive_inlinings(changes, tally, side) <= 0 ||
            bs_map_find(&changes->emitted_functions[side],
                        (uint64_t)bs_get_string_digest(tally->callee)) >= 0)
            continue;
        const bs_string_id text =
            bs_format("%s inlined into %s", side == AFTER ? "now" : "no longer", tally->function);
        return side == BEFORE && tally->reason ? bs_format("%s (%s)", text, tally->reason) : text;
    }
    return nullptr;
}

bs_string_id bs_describe_function_decisions(const struct bs_remark_changes *changes,
                                            bs_string_id demangled_symbol_name) {
    if (!changes)
        return nullptr;
    const bs_string_id function = demangled_symbol_name;
    const bs_string_id phrases[] = {
        describe_callers(changes, function, AFTER),
        describe_callers(changes, function, BEFORE),
        describe_loops(changes, function, BS_VECTORIZATION, AFTER),
        describe_loops(changes, function, BS_VECTORIZATION, BEFORE),
        describe_calls(changes, function, AFTER),
        describe_calls(changes, function, BEFORE),
        describe_loops(changes, function, BS_UNROLLING, AFTER),
        describe_loops(changes, function, BS_UNROLLING, BEFORE),
    };
    bs_string_id text = nullptr;
    bs_each_fixed (phrase, phrases)
        text = bs_join_texts(text, "; ", *phrase);
    return text;
}

// Inlining may have moved the loop to another function. Null if the other side has no remark on it.
static const struct bs_loop *find_counterpart(const struct bs_remark_changes *changes,
                                              const struct bs_loop *loop, enum side side) {
    if (loop->counterpart || !loop->line)
        return loop->counterpart;
    return bs_find_source_loop(changes->source_loops[side], loop)->counterpart;
}

// For the loops that were vectorized on `side` alone. Sets `*first` to the first of them, if any.
static bs_string_id describe_vectorized_loops(const struct bs_remark_changes *changes,
                                              enum side side, const struct bs_loop **first) {
    BS_AUTO_ARRAY bs_string_id *texts = nullptr;
    bs_each (loop, changes->loops[side]) {
        const struct bs_loop *other = find_counterpart(changes, loop, side);
        if (!loop->is_vectorized || (other && other->is_vectorized))
            continue;
        const struct bs_loop *newest = side == BEFORE && other ? other : loop;
        *first = *first ? *first : newest;
        bs_string_id text = bs_join_texts(format_location(newest), " in ", loop->function);
        if (other && other->reason)
            text = bs_format("%s (%s%s)", text, side == AFTER ? "was: " : "", other->reason);
        else if (!other && side == BEFORE)
            text = bs_format("%s (removed, or not analyzed by the vectorizer)", text);
        arrput(texts, text);
    }
    if (!texts)
        return nullptr;
    return bs_format("%s %s %s vectorized: %s", bs_format_count(arrlen(texts), "loop"),
                     arrlen(texts) == 1 ? "is" : "are", side == AFTER ? "newly" : "no longer",
                     list_first_texts(texts));
}

bs_string_id bs_describe_vectorization_changes(const struct bs_remark_changes *changes,
                                               bs_string_id *file, int32_t *line) {
    const struct bs_loop *first_loops[SIDE_COUNT] = {};
    const bs_string_id text =
        changes
            ? bs_join_texts(describe_vectorized_loops(changes, BEFORE, &first_loops[BEFORE]), "; ",
                            describe_vectorized_loops(changes, AFTER, &first_loops[AFTER]))
            : nullptr;
    if (file)
        *file = first_loops[BEFORE] ? first_loops[BEFORE]->file : nullptr;
    if (line)
        *line = first_loops[BEFORE] ? first_loops[BEFORE]->line : 0;
    return text;
}
