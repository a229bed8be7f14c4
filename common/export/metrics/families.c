#include "export/metrics/families.h"

#include "util/array.h"
#include "util/hash_map.h"

#include <stdatomic.h>

const char *const bs_family_names[BS_FAMILY_COUNT + 1] = {
    [BS_FAMILY_OTHER] = "other",
    [BS_FAMILY_PARSING] = "parsing",
    [BS_FAMILY_TEMPLATES] = "templates",
    [BS_FAMILY_LOWERING] = "lowering",
    [BS_FAMILY_INLINING] = "inlining",
    [BS_FAMILY_INTERPROCEDURAL] = "interprocedural",
    [BS_FAMILY_SCALAR] = "scalar",
    [BS_FAMILY_LOOPS] = "loops",
    [BS_FAMILY_VECTORIZING] = "vectorizing",
    [BS_FAMILY_INSTRUMENTATION] = "instrumentation",
    [BS_FAMILY_INSTRUCTION_SELECTION] = "instruction_selection",
    [BS_FAMILY_MACHINE] = "machine",
    [BS_FAMILY_REGISTER_ALLOCATION] = "register_allocation",
    [BS_FAMILY_SCHEDULING] = "scheduling",
    [BS_FAMILY_DEBUG_INFO] = "debug_info",
    [BS_FAMILY_EMISSION] = "emission",
    [BS_FAMILY_GARBAGE_COLLECTION] = "garbage_collection",
};

// The first match wins. GCC's names are in lower case and LLVM's are not; `?` stands for a space.
static const struct {
    enum bs_family family;
    const char *globs;
} rules[] = {
    {BS_FAMILY_GARBAGE_COLLECTION, "(garbage?collection)"},
    {BS_FAMILY_TEMPLATES, "(template*"},
    {BS_FAMILY_OTHER, "(pass?manager)"},
    {BS_FAMILY_DEBUG_INFO,
     "*debug?info* vartrack dwarf2 *DEBUG_VALUE* *Debug?Var* Assignment*Tracking*"},
    {BS_FAMILY_INSTRUMENTATION, "ubsan *asan* tsan* sanopt sancov* profile *Sanitizer* "
                                "BoundsChecking* PGOInstr* InstrProf* GCOV*"},
    {BS_FAMILY_INLINING, "inline einline *fnsummary* fnsplit *Inliner*"},
    {BS_FAMILY_VECTORIZING, "vect slp ifcvt veclower* *Vectorize* VectorCombine*"},
    {BS_FAMILY_INSTRUCTION_SELECTION,
     "expand isel combine late_combine split[0-9]* vregs *Instruction?Selection IRTranslator "
     "Legalizer InstructionSelect RegBankSelect Finalize?ISel* CodeGen?Prepare"},
    {BS_FAMILY_REGISTER_ALLOCATION,
     "ira reload postreload rnreg early_remat *Register?Allocat* *Register?Coalesc* Live?Interval* "
     "Live?Variable* Live?Register* "
     "Live?Stack* Virtual?Register* Two-Address* Eliminate?PHI* Spill* Slot?index* Stack?Slot*"},
    {BS_FAMILY_SCHEDULING, "sched* sms dbr *Scheduler *scheduler"},
    {BS_FAMILY_EMISSION, "final shorten *Assembly?Printer"},
    {BS_FAMILY_LOOPS, "*loop* lim cunroll* ivopts ivcanon unswitch ldist lsplit lversion "
                      "linterchange unrolljam sccp pcom ch ch_vect graphite* "
                      "aprefetch *Loop* LICM* IndVar* LCSSA* Induction* Scalar?Evolution*"},
};

static enum bs_family classify_pass(const struct bs_pass *pass) {
    static const enum bs_family by_stage[BS_STAGE_COUNT] = {
        [BS_STAGE_FRONTEND] = BS_FAMILY_PARSING,    [BS_STAGE_LOWERING] = BS_FAMILY_LOWERING,
        [BS_STAGE_IPA] = BS_FAMILY_INTERPROCEDURAL, [BS_STAGE_OPTIMIZE] = BS_FAMILY_SCALAR,
        [BS_STAGE_CODEGEN] = BS_FAMILY_MACHINE,     [BS_STAGE_WRITE] = BS_FAMILY_EMISSION,
    };
    bs_each_fixed (rule, rules)
        if (bs_matches_any(pass->name, rule->globs))
            return rule->family;
    return by_stage[pass->stage];
}

// Any thread may call it. An entry is a key, with its family in the lowest byte.
enum bs_family bs_get_family(const struct bs_pass *pass) {
    enum { MAX_PROBE_COUNT = 8 };
    static _Atomic uint64_t known[4096];
    const uint64_t key = bs_combine_keys((uint64_t)bs_get_string_digest(pass->name), pass->stage);
    for (size_t probe = 0; probe < MAX_PROBE_COUNT; probe++) {
        _Atomic uint64_t *const slot = &known[((key >> 8U) + probe) % bs_count(known)];
        uint64_t entry = atomic_load_explicit(slot, memory_order_relaxed);
        if (!entry) {
            entry = (key & ~(uint64_t)UINT8_MAX) | classify_pass(pass);
            atomic_store_explicit(slot, entry, memory_order_relaxed);
        }
        if ((entry ^ key) <= UINT8_MAX)
            return (enum bs_family)(entry & UINT8_MAX);
    }
    return classify_pass(pass);
}
