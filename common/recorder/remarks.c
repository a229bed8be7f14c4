// Collects the optimizer's decisions, in a form that is the same for both compilers.
#include "recorder/state.h"

#include "model/safe_names.h"
#include "recorder/remark_text.h"
#include "recorder/remote_compile.h"
#include "util/array.h"
#include "util/path.h"

// Without a clone's suffix and without string literals.
static bs_string_id normalize_symbol(struct bs_recorder *recorder, bs_string_id symbol) {
    if (!symbol || !*symbol)
        return symbol;
    const ptrdiff_t index = bs_map_get_or_insert(
        &recorder->remark_symbol_indexes, bs_pointer_key(symbol), arrlen(recorder->remark_symbols));
    if (index == arrlen(recorder->remark_symbols)) {
        const bs_string_id base = bs_intern_bytes(symbol, 1 + strcspn(symbol + 1, "."));
        arrput(recorder->remark_symbols, bs_intern_symbol_name(base));
    }
    return recorder->remark_symbols[index];
}

void bs_record_remark(struct bs_recorder *recorder, const struct bs_remark *remark) {
    BS_ERROR_BOUNDARY();
    struct bs_remark normalized = *remark;
    normalized.function = normalize_symbol(recorder, remark->function);
    normalized.callee = normalize_symbol(recorder, remark->callee);
    normalized.reason = bs_extract_reason(remark->reason);
    if (!remark->line) {
        normalized.file = nullptr;
        // The inliner revisits a call that it rejects, so those remarks are merged by callee.
        const bool may_repeat = remark->kind == BS_INLINING && remark->outcome == BS_MISSED;
        normalized.column = may_repeat ? 0 : ++recorder->unlocated_remark_count;
    }
    bs_merge_remark(&recorder->remarks, &normalized);
}

void bs_finish_remarks(struct bs_recorder *recorder) {
    BS_AUTO_ARRAY struct bs_remark *remarks = bs_take_remarks(&recorder->remarks);
    const bs_string_id directory =
        remarks && !bs_is_remote_compile() ? bs_get_current_directory() : nullptr;
    bs_string_id spelled_path = nullptr;
    bs_string_id absolute_path = nullptr;
    bs_each (remark, remarks) {
        if (remark->file != spelled_path) {
            spelled_path = absolute_path = remark->file;
            if (directory && spelled_path && *spelled_path != '<')
                absolute_path =
                    bs_join_source_path(directory, spelled_path, &recorder->resolved_directories);
        }
        remark->file = absolute_path;
        // Two spellings of a path may name one file.
        bs_merge_remark(&recorder->remarks, remark);
    }
    recorder->rows.remarks = bs_take_remarks(&recorder->remarks);
    arrfree(recorder->remark_symbols);
    bs_map_free(&recorder->remark_symbol_indexes);
}
