// Counts the structs, classes and unions that a unit defines, and their fields.
#include "adapter.h"

namespace {

void note_base(tree type) {
    if (const bs_string_id name = get_user_class_name(type))
        bs_mark_base_class(recorder, name);
}

} // namespace

// Base classes and the virtual table pointer are fields to GCC, but not to a programmer.
bool is_written_field(tree member) {
    return TREE_CODE(member) == FIELD_DECL && DECL_NAME(member) && !DECL_ARTIFICIAL(member);
}

void note_definition(tree type) {
    bs_unit *unit = bs_recorder_get_unit(recorder);
    unit->type_count++;
    for (tree member = TYPE_FIELDS(type); member; member = DECL_CHAIN(member))
        unit->field_count += is_written_field(member);
    if (!is_cxx() || !TYPE_CONTAINS_VPTR_P(type) || !TYPE_BINFO(type))
        return;
    if (CLASSTYPE_PURE_VIRTUALS(type))
        note_base(type);
    for (unsigned i = 0; i < BINFO_N_BASE_BINFOS(TYPE_BINFO(type)); i++)
        note_base(BINFO_TYPE(BINFO_BASE_BINFO(TYPE_BINFO(type), i)));
}
