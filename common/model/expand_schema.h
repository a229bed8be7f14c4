// Expands schema.def with those of the macros in schema_macros.h that are defined, and undefines
// them. It is included once for each thing that is generated.
#include "model/schema_macros.h"

#ifndef BS_STRUCT
#define BS_STRUCT(tag, description)
#endif
#ifndef BS_END
#define BS_END(tag)
#endif
#ifndef BS_MEMBER
#define BS_MEMBER(declaration)
#endif
#ifndef BS_STORED
#define BS_STORED(...)
#endif
#ifndef BS_UNIT_ROWS
#define BS_UNIT_ROWS(tag, member)
#endif

#include "model/schema.def"

#undef BS_STRUCT
#undef BS_END
#undef BS_MEMBER
#undef BS_STORED
#undef BS_UNIT_ROWS
