// Gives each site a source place, and a debug location by which to know it later.
#include "passes/ir_state.h"

#include "passes/shapes.h"
#include "util/array.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

static struct bs_hint_group *get_group(struct bs_ir *ir, bs_slot function, enum bs_kind kind,
                                       int64_t table_slot) {
    const uint64_t key = (uint64_t)function << 32U | (uint64_t)table_slot << 8U | kind;
    const ptrdiff_t position = bs_map_get_or_insert(&ir->group_positions, key, arrlen(ir->groups));
    if (position == arrlen(ir->groups))
        arrput(ir->groups, (struct bs_hint_group){});
    return &ir->groups[position];
}

void bs_ir_add_hint(struct bs_ir *ir, const struct bs_site *site, int64_t table_slot,
                    bs_string_id method) {
    BS_ERROR_BOUNDARY();
    struct bs_hint_group *group = get_group(ir, site->function.index, site->kind, table_slot);
    arrput(group->hints, ((struct bs_hint){*site, method}));
}

static uint64_t get_location_key(LLVMMetadataRef location, enum bs_kind kind) {
    const uint64_t position = (uint64_t)LLVMDILocationGetLine(location) << 32U |
                              (uint64_t)LLVMDILocationGetColumn(location) << 8U | kind;
    return bs_combine_keys(bs_pointer_key(LLVMDILocationGetScope(location)), position);
}

bs_slot bs_find_site_at(const struct bs_ir *ir, LLVMMetadataRef location, enum bs_kind kind) {
    if (!location)
        return BS_NO_SLOT;
    if (!ir->synthetic_scope) {
        const ptrdiff_t site = bs_map_find(&ir->by_location, get_location_key(location, kind));
        // A wrapper of a check function has no site of its own, and its inlined call is its
        // caller's.
        LLVMMetadataRef caller =
            site < 0 && kind != BS_VIRTUAL_CALL ? LLVMDILocationGetInlinedAt(location) : nullptr;
        return (bs_slot)(caller ? bs_map_find(&ir->by_location, get_location_key(caller, kind))
                                : site);
    }
    const bs_slot site = (bs_slot)LLVMDILocationGetLine(location) - 1;
    return site >= 0 && site < arrlen(ir->sites) && ir->sites[site].kind == kind ? site
                                                                                 : BS_NO_SLOT;
}

// Takes the best place there is: the hint's, the handler's own, or the debug location's.
static bs_slot add_site(struct bs_ir *ir, bs_slot function, const struct bs_occurrence *occurrence,
                        const struct bs_hint *hint) {
    struct bs_site site =
        hint ? hint->site : (struct bs_site){.function = {function}, .kind = occurrence->kind};
    LLVMMetadataRef location =
        ir->synthetic_scope ? nullptr : LLVMInstructionGetDebugLoc(occurrence->carrier);
    if (!hint && !bs_read_handler_location(occurrence->call, &site) && location)
        bs_read_debug_location(location, &site);
    if (!site.line)
        site.column = ++ir->unplaced;
    const bs_slot slot = bs_get_site_slot(ir->recorder, (uint64_t)function, &site);
    while (arrlen(ir->sites) <= slot)
        arrput(ir->sites, (struct bs_tracked_site){});
    ir->sites[slot] =
        (struct bs_tracked_site){.kind = site.kind, .method = hint ? hint->method : nullptr};
    if (location)
        bs_map_get_or_insert(&ir->by_location, get_location_key(location, site.kind), slot);
    return slot;
}

bs_slot bs_track_stray(struct bs_ir *ir, bs_slot function, const struct bs_occurrence *occurrence) {
    // A stack protector has one place, which is its function's.
    const struct bs_hint *hints = occurrence->kind == BS_STACK_PROTECTOR
                                      ? get_group(ir, function, BS_STACK_PROTECTOR, 0)->hints
                                      : nullptr;
    return add_site(ir, function, occurrence, hints);
}

static void mark_instruction(const struct bs_ir *ir, LLVMValueRef instruction, bs_slot site,
                             unsigned column) {
    if (ir->options.marking == BS_MARK_NEVER) {
        bs_disable_recording(
            "with -fpseudo-probe-for-profiling, checks and virtual calls can be followed "
            "only under -g");
        return;
    }
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    LLVMInstructionSetDebugLoc(instruction,
                               LLVMDIBuilderCreateDebugLocation(context, (unsigned)site + 1, column,
                                                                ir->synthetic_scope, nullptr));
}

// Inlining can bring a function's calls only to its callers, and theirs.
static void note_holders(struct bs_ir *ir, LLVMValueRef function) {
    LLVMValueRef *pending = nullptr;
    arrput(pending, function);
    while (arrlen(pending)) {
        LLVMValueRef holder = arrpop(pending);
        if (!bs_map_add(&ir->may_hold_calls, bs_pointer_key(holder)))
            continue;
        for (LLVMUseRef use = LLVMGetFirstUse(holder); use; use = LLVMGetNextUse(use))
            if (LLVMIsAInstruction(LLVMGetUser(use)))
                arrput(pending,
                       LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use))));
    }
    arrfree(pending);
}

void bs_track_sites(struct bs_ir *ir, LLVMValueRef function,
                    const struct bs_occurrence *occurrences) {
    const bs_slot owner = bs_ir_get_function(ir, function);
    bs_each (occurrence, occurrences)
        get_group(ir, owner, occurrence->kind, occurrence->table_slot)->in_ir++;
    bs_each (occurrence, occurrences) {
        // Hints pair with the IR by their order, which is sure only when there are as many of each.
        struct bs_hint_group *group =
            get_group(ir, owner, occurrence->kind, occurrence->table_slot);
        const ptrdiff_t hints = arrlen(group->hints);
        const bool paired = hints == group->in_ir || hints == 1;
        const struct bs_hint *hint =
            paired ? &group->hints[hints == 1 ? 0 : group->taken++] : nullptr;
        const bs_slot site = add_site(ir, owner, occurrence, hint);
        if (ir->synthetic_scope)
            mark_instruction(ir, occurrence->carrier, site, BS_ON_CALL);
        if (occurrence->kind != BS_VIRTUAL_CALL)
            continue;
        if (ir->synthetic_scope)
            mark_instruction(ir, LLVMGetCalledValue(occurrence->call), site, BS_ON_SLOT_LOAD);
        ir->sites[site].holder = function;
        ir->any_virtual_call = true;
        note_holders(ir, function);
    }
}
