// Walks a module at each point of the pipeline.
#include "passes/ir_state.h"

#include "model/checks.h"
#include "passes/shapes.h"
#include "util/array.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <xxhash.h>

#define EACH_FUNCTION(function, module)                                  \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; \
         function = LLVMGetNextFunction(function))
#define EACH_INSTRUCTION(instruction, function)                                      \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;          \
         block = LLVMGetNextBasicBlock(block))                                       \
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction; \
             instruction = LLVMGetNextInstruction(instruction))

struct bs_ir *bs_create_ir(struct bs_recorder *recorder, struct bs_ir_options options) {
    BS_ERROR_BOUNDARY(nullptr);
    struct bs_ir *ir = bs_allocate(1, sizeof *ir);
    *ir = (struct bs_ir){.recorder = recorder, .options = options};
    return ir;
}

// By name, since passes replace functions and reuse their memory.
bs_slot bs_ir_get_function(struct bs_ir *ir, LLVMValueRef function) {
    BS_ERROR_BOUNDARY(BS_NO_SLOT);
    size_t length = 0;
    const char *symbol = LLVMGetValueName2(function, &length);
    const bool verbatim = length && *symbol == '\1';
    symbol += verbatim;
    length -= verbatim;
    const bs_slot slot = bs_get_function_slot(ir->recorder, XXH3_64bits(symbol, length));
    struct bs_function *row = bs_get_function_at(ir->recorder, slot);
    if (!row->name) {
        row->name = bs_intern_bytes(symbol, length);
        row->local = LLVMGetLinkage(function) == LLVMInternalLinkage ||
                     LLVMGetLinkage(function) == LLVMPrivateLinkage;
        row->is_strong =
            LLVMGetLinkage(function) == LLVMExternalLinkage && !LLVMIsDeclaration(function);
    }
    return slot;
}

static void add_check(const struct bs_ir *ir, struct bs_occurrence check, LLVMValueRef branch,
                      struct bs_occurrence **found) {
    if (check.kind == BS_NULL_POINTER)
        check.kind = ir->options.type_mismatch;
    if (check.kind == BS_INTEGER_OVERFLOW) {
        // The optimizer may narrow the comparison, so a known site's width stands.
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(check.carrier);
        const bool wide = branch && bs_checks_wide_integer(branch);
        const enum bs_kind other = wide ? BS_INTEGER_OVERFLOW : BS_LONG_OVERFLOW;
        check.kind = wide ? BS_LONG_OVERFLOW : BS_INTEGER_OVERFLOW;
        if (bs_find_site_at(ir, location, check.kind) == BS_NO_SLOT &&
            bs_find_site_at(ir, location, other) != BS_NO_SLOT)
            check.kind = other;
    }
    // The optimizer adds these traps, so they are the ones that the front end did not make.
    if (ir->options.local_bounds && check.carrier != check.call && ir->passed[BS_BEFORE_IPA] &&
        bs_find_site_at(ir, LLVMInstructionGetDebugLoc(check.carrier), check.kind) == BS_NO_SLOT)
        check.kind = BS_OUT_OF_BOUNDS;
    arrput(*found, check);
}

static void find_checks(const struct bs_ir *ir, LLVMValueRef call, LLVMValueRef callee,
                        struct bs_occurrence **found) {
    bool is_trap = false;
    const enum bs_kind kind = bs_check_of_call(call, callee, &is_trap);
    if (kind == BS_KIND_NONE)
        return;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
    size_t length = 0;
    const char *container = LLVMGetValueName2(LLVMGetBasicBlockParent(block), &length);
    if (bs_is_check_wrapper(container, length))
        return;
    LLVMValueRef branch = bs_find_branch_to(call);
    if (!is_trap || !branch) {
        add_check(ir, (struct bs_occurrence){call, call, kind, 0}, branch, found);
        return;
    }
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
         use = LLVMGetNextUse(use))
        if (LLVMIsAInstruction(LLVMGetUser(use)))
            add_check(ir, (struct bs_occurrence){call, LLVMGetUser(use), kind, 0}, LLVMGetUser(use),
                      found);
}

struct walk {
    struct bs_ir *ir;
    bool first; // the IR is as the front end left it
    bool last;
    bool counts;
    struct bs_occurrence *found;
    LLVMValueRef *merged; // indirect calls with no line
};

static void visit_call(struct walk *walk, LLVMValueRef call) {
    struct bs_ir *ir = walk->ir;
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAFunction(callee)) {
        if (walk->counts)
            find_checks(ir, call, callee, &walk->found);
        if (!walk->first && ir->any_virtual_call)
            bs_follow_direct_call(ir, call, callee);
    } else if (walk->first) {
        const int64_t slot = ir->options.may_call_virtually ? bs_get_table_slot(callee) : -1;
        if (slot >= 0 && bs_passes_own_object(call, callee))
            arrput(walk->found, ((struct bs_occurrence){call, call, BS_VIRTUAL_CALL, slot}));
    } else if (ir->any_virtual_call) {
        const bs_slot site = bs_follow_indirect_call(ir, call, callee);
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
        if (site != BS_NO_SLOT)
            arrput(walk->found, ((struct bs_occurrence){call, call, BS_VIRTUAL_CALL, 0}));
        else if (location && !LLVMDILocationGetLine(location))
            arrput(walk->merged, call);
        if (walk->last)
            bs_mark_site_seen(ir->recorder, site, BS_SEEN_ALIVE);
    }
}

static void walk_function(struct walk *walk, LLVMValueRef function) {
    struct bs_ir *ir = walk->ir;
    const bool follows = !walk->first && ir->any_virtual_call;
    LLVMMetadataRef last_caller = nullptr;
    arrsetlen(walk->found, 0);
    ir->walk++;
    EACH_INSTRUCTION (instruction, function) {
        const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        if (opcode == LLVMCall || opcode == LLVMInvoke)
            visit_call(walk, instruction);
        else if (!walk->counts && opcode == LLVMLoad && !LLVMGetFirstUse(instruction))
            bs_follow_unused_load(ir, instruction);
        LLVMMetadataRef location =
            follows && walk->last ? LLVMInstructionGetDebugLoc(instruction) : nullptr;
        if (location && LLVMDILocationGetInlinedAt(location) != last_caller) {
            last_caller = LLVMDILocationGetInlinedAt(location);
            bs_follow_inlining(ir, LLVMGetModuleContext(LLVMGetGlobalParent(function)), location);
        }
    }
    bs_each (call, walk->merged)
        if (bs_follow_merged_call(ir, *call) || ir->synthetic_scope)
            arrput(walk->found, ((struct bs_occurrence){*call, *call, BS_VIRTUAL_CALL, 0}));
    arrfree(walk->merged);
}

static void count_found(const struct walk *walk, LLVMValueRef function, enum bs_point point) {
    struct bs_ir *ir = walk->ir;
    const bs_slot owner = bs_ir_get_function(ir, function);
    ir->any_site = true;
    if (walk->first)
        bs_track_sites(ir, function, walk->found);
    bs_each (occurrence, walk->found) {
        bs_check_alive(ir->recorder, owner, occurrence->kind, point, 1);
        if (point == BS_AFTER_IPA)
            bs_check_alive(ir->recorder, owner, occurrence->kind, BS_BEFORE_OPTIMIZING, 1);
        if (walk->last && occurrence->kind != BS_VIRTUAL_CALL) {
            const bs_slot site = bs_find_site_at(
                ir, LLVMInstructionGetDebugLoc(occurrence->carrier), occurrence->kind);
            bs_mark_site_seen(ir->recorder,
                              site != BS_NO_SLOT ? site : bs_track_stray(ir, owner, occurrence),
                              BS_SEEN_ALIVE);
        }
    }
}

static bool calls_any_check(LLVMModuleRef module) {
    EACH_FUNCTION (function, module) {
        size_t length = 0;
        const char *name = LLVMGetFirstUse(function) ? LLVMGetValueName2(function, &length) : "";
        if (bs_check_of_callee(name, length) != BS_KIND_NONE ||
            (*name == 'l' && bs_matches_any(name, "llvm.trap llvm.ubsantrap")))
            return true;
    }
    return false;
}

// A declaration belongs to no compile unit, so making it adds nothing to the module.
static LLVMMetadataRef create_synthetic_scope(LLVMModuleRef module) {
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
    LLVMMetadataRef scope =
        LLVMDIBuilderCreateFunction(builder, nullptr, "site", strlen("site"), "", 0, nullptr, 0,
                                    nullptr, false, false, 0, LLVMDIFlagZero, false);
    LLVMDisposeDIBuilder(builder);
    return scope;
}

static void add_if_local(struct bs_ir *ir, LLVMValueRef global) {
    size_t length = 0;
    const char *symbol = LLVMGetValueName2(global, &length);
    if (LLVMGetLinkage(global) == LLVMInternalLinkage && length)
        bs_add_local_symbol(ir->recorder, bs_intern_bytes(symbol, length));
}

static void add_local_symbols(struct bs_ir *ir, LLVMModuleRef module) {
    EACH_FUNCTION (function, module)
        add_if_local(ir, function);
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable;
         variable = LLVMGetNextGlobal(variable))
        add_if_local(ir, variable);
}

void bs_ir_inspect(struct bs_ir *ir, LLVMModuleRef module, enum bs_point point) {
    BS_ERROR_BOUNDARY();
    if (point == BS_AFTER_OPTIMIZING && ir->options.is_intermediate)
        add_local_symbols(ir, module);
    if (ir->passed[point] || ir->restored)
        return;
    ir->passed[point] = true;
    struct walk walk = {.ir = ir,
                        .first = point == BS_AFTER_LOWERING,
                        .last = point == BS_AFTER_OPTIMIZING,
                        .counts = true};
    const bool worth_walking = walk.first
                                   ? ir->options.may_call_virtually || calls_any_check(module)
                                   : ir->any_virtual_call || calls_any_check(module);
    if (walk.first && worth_walking &&
        !LLVMGetNamedMetadata(module, "llvm.dbg.cu", strlen("llvm.dbg.cu")))
        ir->synthetic_scope = create_synthetic_scope(module);
    EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        if (walk.first)
            bs_get_function_at(ir->recorder, bs_ir_get_function(ir, function))->reachable = true;
        // Such a body is there only to be inlined, and is dropped before any code is made.
        if (!worth_walking ||
            (walk.last && LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage))
            continue;
        walk_function(&walk, function);
        if (arrlen(walk.found))
            count_found(&walk, function, point);
    }
    arrfree(walk.found);
}

bool bs_ir_has_passed(const struct bs_ir *ir, enum bs_point point) {
    return ir->passed[point];
}

bool bs_ir_has_virtual_calls(const struct bs_ir *ir) {
    return ir->any_virtual_call && !ir->restored;
}

void bs_ir_rescan(struct bs_ir *ir, LLVMValueRef function) {
    BS_ERROR_BOUNDARY();
    struct walk walk = {.ir = ir};
    if (bs_map_find(&ir->may_hold_calls, bs_pointer_key(function)) >= 0)
        walk_function(&walk, function);
    arrfree(walk.found);
}

void bs_ir_finish(struct bs_ir *ir, LLVMModuleRef module) {
    BS_ERROR_BOUNDARY();
    EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) &&
            LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage)
            bs_get_function_at(ir->recorder, bs_ir_get_function(ir, function))->emitted = true;
    LLVMValueRef protector = LLVMGetNamedFunction(module, "llvm.stackprotector");
    for (LLVMUseRef use = protector ? LLVMGetFirstUse(protector) : nullptr; use;
         use = LLVMGetNextUse(use)) {
        const bs_slot owner = bs_ir_get_function(
            ir, LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use))));
        const struct bs_occurrence guard = {LLVMGetUser(use), LLVMGetUser(use), BS_STACK_PROTECTOR,
                                            0};
        bs_check_alive(ir->recorder, owner, BS_STACK_PROTECTOR, BS_AFTER_OPTIMIZING, 1);
        bs_mark_site_seen(ir->recorder, bs_track_stray(ir, owner, &guard), BS_SEEN_ALIVE);
    }
}

void bs_ir_restore(struct bs_ir *ir, LLVMModuleRef module, enum bs_point point) {
    const enum bs_point due =
        ir->options.marking == BS_MARK_UNTIL_IPA ? BS_BEFORE_IPA : BS_AFTER_OPTIMIZING;
    if (point < due || ir->restored || !ir->synthetic_scope || !ir->any_site)
        return;
    ir->restored = true;
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (instruction, function)
            if (LLVMInstructionGetDebugLoc(instruction))
                LLVMInstructionSetDebugLoc(instruction, nullptr);
}
