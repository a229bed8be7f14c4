#include "storage/json.h"

#include "util/memory.h"

#include <string.h>

json_t *bs_json_set(json_t *object, const char *key, json_t *value) {
    return bs_check_allocation(json_object_set_new(object, key, value) == 0 ? value : nullptr);
}

json_t *bs_json_append(json_t *array, json_t *value) {
    return bs_check_allocation(json_array_append_new(array, value) == 0 ? value : nullptr);
}

void bs_json_set_nested(json_t *object, const char *dotted_key, json_t *value) {
    for (const char *dot = nullptr; (dot = strchr(dotted_key, '.')); dotted_key = dot + 1) {
        const size_t length = (size_t)(dot - dotted_key);
        if (!json_object_getn(object, dotted_key, length))
            json_object_setn_new(object, dotted_key, length, json_object());
        object = json_object_getn(object, dotted_key, length);
    }
    bs_json_set(object, dotted_key, value);
}

json_t *bs_json_from_number(double number) {
    const double exact_limit = 0x1p53;
    const bool whole =
        number > -exact_limit && number < exact_limit && number == (double)(json_int_t)number;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

static void dump_json(FILE *out, json_t *value, size_t flags) {
    const int status = json_dumpf(bs_check_allocation(value), out, flags | JSON_ENCODE_ANY);
    json_decref(value);
    // Whoever closes the stream reports its errors.
    if (status != 0 && !ferror(out))
        bs_raise_out_of_memory();
}

void bs_json_put(FILE *out, json_t *value) {
    dump_json(out, value, JSON_COMPACT);
}

void bs_json_print(FILE *out, json_t *value) {
    // Fifteen digits print 0.1 as "0.1".
    dump_json(out, value, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    (void)fputc('\n', out);
}
