// The table of recommendations.
#include "output/tables/tables.h"

#include "analysis/advice.h"

#include "util/array.h"
#include "util/quantities.h"

static bs_string_id describe_evidence(const struct bs_advice *advice) {
    const bs_string_id total = bs_format_duration(advice->total_us);
    const bs_string_id part = bs_format_duration(advice->part_us);
    switch (advice->kind) {
    case BS_ADVISE_PRECOMPILING:
        return bs_format("%lld units parse system headers for %s that a precompiled header would "
                         "hold. `buildstats optimize` writes and measures one.",
                         (long long)advice->count, total);
    case BS_ADVISE_TRIMMING:
        return bs_format("%lld units execute it, and the saving is what they reach no other way. "
                         "It may be needed; `buildstats optimize` tries it.",
                         (long long)advice->count);
    case BS_ADVISE_EXTERN_TEMPLATE:
        return bs_format("%lld units optimize and emit this instance, and the linker keeps one.",
                         (long long)advice->count);
    case BS_ADVISE_SPLITTING:
        return bs_format("It takes %s of the critical path. The saving is wall time at -j%lld, for "
                         "two equal halves that each repeat its %s of start-up and headers.",
                         total, (long long)advice->count, part);
    case BS_ADVISE_REORDERING:
        return bs_format("It takes %s of the critical path, and waited %s for a job slot. The "
                         "saving is wall time at -j%lld.",
                         total, part, (long long)advice->count);
    case BS_ADVISE_MORE_JOBS:
        return bs_format("The build ran %s at once, and the machine has the cores and the memory "
                         "for more. The saving is wall time.",
                         bs_format_count(advice->count, "step"));
    case BS_ADVISE_GC_SECTIONS:
        return bs_format("No entry point, export or constructor reaches %s in it. Compile with "
                         "-ffunction-sections -fdata-sections too. The local symbols that only "
                         "they use go as well, so expect more.",
                         bs_format_count(advice->count, "global symbol"));
    case BS_ADVISE_FINAL:
        return bs_format(
            "No class in this build derives from it, yet it is called virtually at %s.",
            bs_format_count(advice->count, "site"));
    }
    unreachable();
}

struct bs_table bs_build_advice_table(const struct bs_scope *scope) {
    enum { NAME, KIND, SUBJECT, SECONDS, BYTES, CALLS, EVIDENCE };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "", BS_CELL_TEXT, .is_verbatim = true},
        [KIND] = {"kind", nullptr, BS_CELL_TEXT},
        [SUBJECT] = {"subject", nullptr, BS_CELL_TEXT},
        [SECONDS] = {"seconds", "saves about", BS_CELL_TIME},
        [BYTES] = {"bytes", "bytes", BS_CELL_BYTES},
        [CALLS] = {"count", "virtual calls", BS_CELL_COUNT},
        [EVIDENCE] = {"evidence", "evidence", BS_CELL_PROSE},
        {},
    };
    static const struct {
        const char *key, *before_subject, *after_subject;
        int saving_column;
    } kinds[] = {
        [BS_ADVISE_PRECOMPILING] = {"precompile", "Precompile ", "", SECONDS},
        [BS_ADVISE_TRIMMING] = {"trim", "Try without the #include of ", "", SECONDS},
        [BS_ADVISE_EXTERN_TEMPLATE] = {"extern_template", "Declare ", " an extern template",
                                       SECONDS},
        [BS_ADVISE_SPLITTING] = {"split", "Split ", "", SECONDS},
        [BS_ADVISE_REORDERING] = {"reorder", "Start ", " earlier", SECONDS},
        [BS_ADVISE_MORE_JOBS] = {"jobs", "Build with ", "", SECONDS},
        [BS_ADVISE_GC_SECTIONS] = {"gc_sections", "Link ", " with -Wl,--gc-sections", BYTES},
        [BS_ADVISE_FINAL] = {"final", "Make the class ", " final", CALLS},
    };
    struct bs_table table = bs_create_table(columns);
    BS_AUTO_ARRAY struct bs_advice *list = bs_find_advice(scope);
    bs_each (advice, list) {
        const typeof(*kinds) *kind = &kinds[advice->kind];
        struct bs_cell *row = bs_table_add(&table, bs_format("%s%s%s", kind->before_subject,
                                                             advice->subject, kind->after_subject));
        row[KIND].text = kind->key;
        row[SUBJECT].text = advice->subject;
        row[kind->saving_column].number = advice->saving;
        row[EVIDENCE].text = describe_evidence(advice);
    }
    return table;
}
