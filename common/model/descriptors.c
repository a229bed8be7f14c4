// The descriptors of the model's structs. They leave out the descriptions, since every compile
// relocates them; tools/generate_reference.c has those.
#include "model/descriptors.h"

#define BS_STRUCT(tag, description)                                              \
    const struct bs_descriptor bs_##tag##_descriptor = {sizeof(struct bs_##tag), \
                                                        (const struct bs_field[]) {
#define BS_STORED(owner, member, key, field_type, field_privacy, description, ...) \
    {.name = (key),                                                                \
     .name_length = sizeof(key) - 1,                                               \
     .type = (field_type),                                                         \
     .privacy = (field_privacy),                                                   \
     .offset = offsetof(struct bs_##owner, member),                                \
     .size = sizeof((struct bs_##owner){}.member),                                 \
     __VA_ARGS__},
#define BS_END(tag) \
    {               \
    }               \
    }               \
    }               \
    ;
#include "model/expand_schema.h"

// What fields.c and redact.c can handle.
#define BS_STORED(owner, member, key, field_type, field_privacy, ...)                 \
    static_assert((field_type) != BS_FIELD_INTEGER ||                                 \
                      sizeof((struct bs_##owner){}.member) != sizeof(int16_t),        \
                  "an integer has 1, 4 or 8 bytes");                                  \
    static_assert((field_privacy) == BS_PUBLIC || (field_type) == BS_FIELD_INTEGER || \
                      (field_type) == BS_FIELD_TEXT || (field_type) == BS_FIELD_PATH, \
                  "only a string or an integer can be redacted");
#include "model/expand_schema.h"
