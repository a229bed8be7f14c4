// Within one function and file, loops pair by a global sequence alignment (Needleman-Wunsch).
#include "analysis/diff/remark_loop_pairs.h"

#include "analysis/symbol_names.h"
#include "util/array.h"
#include "util/path.h"

#include <sys/param.h>

// Larger groups pair by equal lines, since alignment takes quadratic time and memory.
enum { MAX_ALIGNMENT_CELLS = 1 << 20 };

static int compare_groups(const struct bs_loop *left, const struct bs_loop *right) {
    const int order = bs_compare_strings(left->function, right->function);
    return order ? order : bs_compare_strings(left->file_key, right->file_key);
}

static int compare_loops(const void *first, const void *second) {
    const struct bs_loop *left = first;
    const struct bs_loop *right = second;
    int order = compare_groups(left, right);
    order = order ? order : bs_order(left->line, right->line);
    return order ? order : bs_order(left->column, right->column);
}

static bs_string_id get_file_key(bs_string_id file) {
    return file && *file == '/' ? bs_intern(bs_path_get_file_name(file)) : file;
}

struct bs_loop *bs_list_loops(const struct bs_remark *remarks, bool joins_functions) {
    BS_AUTO_ARRAY struct bs_loop *copies = nullptr;
    bs_each (remark, remarks) {
        if (remark->kind == BS_INLINING)
            continue;
        const bool is_applied = remark->outcome == BS_APPLIED;
        arrput(copies, ((struct bs_loop){
                           .function = joins_functions ? nullptr : bs_demangle(remark->function),
                           .file = remark->file,
                           .file_key = get_file_key(remark->file),
                           .reason = is_applied ? nullptr : remark->reason,
                           .line = remark->line,
                           .column = remark->column,
                           .is_vectorized = is_applied && remark->kind == BS_VECTORIZATION,
                           .is_unrolled = is_applied && remark->kind == BS_UNROLLING}));
    }
    bs_sort(copies, compare_loops);
    struct bs_loop *loops = nullptr;
    bs_each (copy, copies) {
        if (!loops || compare_loops(&arrlast(loops), copy) != 0)
            arrput(loops, *copy);
        struct bs_loop *loop = &arrlast(loops);
        loop->is_vectorized |= copy->is_vectorized;
        loop->is_unrolled |= copy->is_unrolled;
        loop->reason = loop->reason ? loop->reason : copy->reason;
    }
    return loops;
}

const struct bs_loop *bs_find_source_loop(const struct bs_loop *loops, const struct bs_loop *loop) {
    struct bs_loop key = *loop;
    key.function = nullptr;
    return loops ? bsearch(&key, loops, arrlenu(loops), sizeof key, compare_loops) : nullptr;
}

// The loops of one function in one file.
struct loop_group {
    struct bs_loop *loops;
    ptrdiff_t count;
};

static void link_loops(struct bs_loop *before, struct bs_loop *after) {
    before->counterpart = after;
    after->counterpart = before;
}

// Compilers differ in the column that they give a loop.
static void pair_by_line(struct loop_group before, struct loop_group after) {
    for (ptrdiff_t i = 0, j = 0; i < before.count && j < after.count;) {
        const int order = bs_order(before.loops[i].line, after.loops[j].line);
        if (!order)
            link_loops(&before.loops[i], &after.loops[j]);
        i += order <= 0;
        j += order >= 0;
    }
}

// The most frequent distance between the lines of two loops; among equals, the shortest.
static int64_t find_line_shift(struct loop_group before, struct loop_group after) {
    struct bs_hash_map counts = {};
    int64_t best_shift = 0;
    ptrdiff_t best_count = 0;
    for (ptrdiff_t i = 0; i < before.count; i++) {
        for (ptrdiff_t j = 0; j < after.count; j++) {
            const int64_t shift = (int64_t)after.loops[j].line - before.loops[i].line;
            const ptrdiff_t count = bs_map_increase(&counts, (uint64_t)shift, 1);
            if (count > best_count || (count == best_count && llabs(shift) < llabs(best_shift))) {
                best_shift = shift;
                best_count = count;
            }
        }
    }
    bs_map_free(&counts);
    // One pair is no evidence of a shift.
    return best_count > 1 ? best_shift : INT64_MAX;
}

// Every pair is worth more than its evidence, so groups of equal size pair in order.
static int32_t score_pair(const struct bs_loop *before, const struct bs_loop *after,
                          int64_t line_shift) {
    enum { BASE_SCORE = 8, EVIDENCE_SCORE = 2 };
    const int evidence_count = ((int64_t)after->line - before->line == line_shift) +
                               (before->is_vectorized == after->is_vectorized) +
                               (before->line && before->column == after->column);
    return BASE_SCORE + (EVIDENCE_SCORE * evidence_count) + (before->reason == after->reason);
}

static void pair_by_alignment(struct loop_group before, struct loop_group after) {
    const int64_t line_shift = find_line_shift(before, after);
    const ptrdiff_t width = after.count + 1;
    // Each cell has the best score for the loops from its row and column on.
    int32_t *scores = bs_allocate((size_t)((before.count + 1) * width), sizeof *scores);
    for (ptrdiff_t i = before.count; i-- > 0;) {
        for (ptrdiff_t j = after.count; j-- > 0;) {
            int32_t *cell = &scores[(i * width) + j];
            const int32_t paired_score =
                cell[width + 1] + score_pair(&before.loops[i], &after.loops[j], line_shift);
            const int32_t unpaired_score = MAX(cell[1], cell[width]);
            *cell = MAX(paired_score, unpaired_score);
        }
    }
    for (ptrdiff_t i = 0, j = 0; i < before.count && j < after.count;) {
        const int32_t *cell = &scores[(i * width) + j];
        if (*cell == cell[width + 1] + score_pair(&before.loops[i], &after.loops[j], line_shift))
            link_loops(&before.loops[i++], &after.loops[j++]);
        else if (*cell == cell[width])
            i++;
        else
            j++;
    }
    free(scores);
}

static struct loop_group get_group(struct bs_loop *first, const struct bs_loop *end) {
    struct loop_group group = {first, 1};
    while (first + group.count != end && compare_groups(first, first + group.count) == 0)
        group.count++;
    return group;
}

void bs_pair_loops(struct bs_loop *before, struct bs_loop *after,
                   const struct bs_hash_map *unchanged_files) {
    const struct bs_loop *before_end = bs_end(before);
    const struct bs_loop *after_end = bs_end(after);
    while (before != before_end && after != after_end) {
        const int order = compare_groups(before, after);
        if (order) {
            before += order < 0;
            after += order > 0;
            continue;
        }
        const struct loop_group old_group = get_group(before, before_end);
        const struct loop_group new_group = get_group(after, after_end);
        if (bs_map_find(unchanged_files, bs_pointer_key(after->file)) >= 0 ||
            old_group.count * new_group.count > MAX_ALIGNMENT_CELLS)
            pair_by_line(old_group, new_group);
        else
            pair_by_alignment(old_group, new_group);
        before += old_group.count;
        after += new_group.count;
    }
}
