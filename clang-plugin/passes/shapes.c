#include "passes/shapes.h"

#include "model/checks.h"
#include "util/path.h"
#include "util/string_pool.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

// An entry of a virtual table: `table` is the load of its address from the object.
struct entry {
    LLVMValueRef table;
    LLVMValueRef offset;
    int64_t step; // of the offset, for one slot
};

// CFI, the elimination of virtual functions and relative tables each read it with an intrinsic.
static struct entry find_entry_by_intrinsic(LLVMValueRef value) {
    LLVMValueRef call = LLVMIsAExtractValueInst(value) ? LLVMGetOperand(value, 0) : value;
    size_t length = 0;
    const char *name =
        LLVMIsAIntrinsicInst(call) ? LLVMGetValueName2(LLVMGetCalledValue(call), &length) : "";
    if (!bs_matches_any(name, "llvm.type.checked.load* llvm.load.relative.*"))
        return (struct entry){};
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetCalledValue(call));
    return (struct entry){LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                          strstr(name, "relative")
                              ? sizeof(int32_t)
                              : LLVMPointerSize(LLVMGetModuleDataLayout(module))};
}

// load(getelementptr(load(OBJECT), SLOT)). C's o->ops->f has two indexes, and so does not match.
static struct entry get_entry(LLVMValueRef value) {
    if (!LLVMIsALoadInst(value))
        return find_entry_by_intrinsic(value);
    LLVMValueRef address = LLVMGetOperand(value, 0);
    if (!LLVMIsAGetElementPtrInst(address) || LLVMGetNumOperands(address) != 2)
        return (struct entry){};
    return (struct entry){LLVMGetOperand(address, 0), LLVMGetOperand(address, 1), 1};
}

int64_t bs_get_table_slot(LLVMValueRef load) {
    const struct entry entry = get_entry(load);
    return entry.table && LLVMIsAConstantInt(entry.offset) && LLVMIsALoadInst(entry.table)
               ? LLVMConstIntGetSExtValue(entry.offset) / entry.step
               : -1;
}

// The object comes second when the first argument is for the result.
bool bs_passes_own_object(LLVMValueRef call, LLVMValueRef load) {
    LLVMValueRef object = LLVMGetOperand(get_entry(load).table, 0);
    for (unsigned i = 0; i < 2 && i < LLVMGetNumArgOperands(call); i++)
        if (LLVMGetOperand(call, i) == object)
            return true;
    return false;
}

enum bs_kind bs_check_of_call(LLVMValueRef call, LLVMValueRef callee, bool *is_trap) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(callee, &length);
    *is_trap =
        *name == 'l' && (strcmp(name, "llvm.ubsantrap") == 0 || strcmp(name, "llvm.trap") == 0);
    if (!*is_trap)
        return bs_check_of_callee(name, length);
    return LLVMGetNumArgOperands(call)
               ? bs_check_of_trap((unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0)))
               : BS_UNCLASSIFIED_TRAP;
}

LLVMValueRef bs_find_branch_to(LLVMValueRef instruction) {
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(LLVMGetInstructionParent(instruction)));
    return use && LLVMIsAInstruction(LLVMGetUser(use)) ? LLVMGetUser(use) : nullptr;
}

// The condition leads, through a negation and an extraction, to the arithmetic or to a comparison.
bool bs_checks_wide_integer(LLVMValueRef branch) {
    LLVMValueRef value = branch;
    for (int step = 0; step < 5 && LLVMIsAInstruction(value) && LLVMGetNumOperands(value) > 0;
         step++) {
        value = LLVMGetOperand(value, 0);
        LLVMTypeRef type = LLVMTypeOf(value);
        if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 1)
            return LLVMGetIntTypeWidth(type) > 32;
    }
    return false;
}

static LLVMValueRef get_initializer(LLVMValueRef value) {
    return value && LLVMIsAGlobalVariable(value) ? LLVMGetInitializer(value) : nullptr;
}

// The data starts with { file, line, column }.
bool bs_read_handler_location(LLVMValueRef call, struct bs_site *site) {
    LLVMValueRef data =
        LLVMGetNumArgOperands(call) ? get_initializer(LLVMGetOperand(call, 0)) : nullptr;
    LLVMValueRef location = data && LLVMIsAConstantStruct(data) ? LLVMGetOperand(data, 0) : nullptr;
    if (!location || !LLVMIsAConstantStruct(location) || LLVMGetNumOperands(location) != 3)
        return false;
    LLVMValueRef file = get_initializer(LLVMGetOperand(location, 0));
    LLVMValueRef line = LLVMGetOperand(location, 1);
    LLVMValueRef column = LLVMGetOperand(location, 2);
    if (!file || !LLVMIsAConstantDataArray(file) || !LLVMIsConstantString(file) ||
        !LLVMIsAConstantInt(line) || !LLVMIsAConstantInt(column))
        return false;
    size_t length = 0;
    const char *path = LLVMGetAsString(file, &length);
    site->file = bs_escape_path(bs_add_to_pool(path, strnlen(path, length)));
    site->line = (int32_t)LLVMConstIntGetZExtValue(line);
    site->column = (int32_t)LLVMConstIntGetZExtValue(column);
    return true;
}

void bs_read_debug_location(LLVMMetadataRef location, struct bs_site *site) {
    site->line = (int32_t)LLVMDILocationGetLine(location);
    site->column = (int32_t)LLVMDILocationGetColumn(location);
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
    if (!file)
        return;
    unsigned length = 0;
    const char *text = LLVMDIFileGetFilename(file, &length);
    site->file = bs_escape_path(bs_add_to_pool(text, length));
    text = LLVMDIFileGetDirectory(file, &length);
    if (length && *text == '/')
        site->file = bs_path_join(bs_escape_path(bs_add_to_pool(text, length)), site->file);
}

const char *bs_get_scope_function(LLVMContextRef context, LLVMMetadataRef scope, unsigned *length) {
    enum { PARENT = 1, NAME = 2 };
    LLVMValueRef node = LLVMMetadataAsValue(context, scope);
    while (LLVMGetMetadataKind(LLVMValueAsMetadata(node)) != LLVMDISubprogramMetadataKind)
        node = LLVMGetOperand(node, PARENT);
    LLVMValueRef name = LLVMGetOperand(node, NAME);
    *length = 0;
    return name ? LLVMGetMDString(name, length) : "";
}
