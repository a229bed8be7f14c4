// Fuzzes the shortcuts through arrays of integers and of strings, against jansson.
#include "storage/array_shortcuts.h"

#include "storage/json_text.h"

// The input is what follows the bracket.
static json_t *parse_array(const uint8_t *data, size_t size) {
    BS_AUTO_ARRAY char *text = nullptr;
    arrput(text, '[');
    bs_append_bytes(&text, (const char *)data, size);
    return json_loadb(text, arrlenu(text), 0, nullptr);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (bs_find_member_array(data, data + size) > size)
        abort();
    BS_AUTO_ARRAY int64_t *cells = nullptr;
    const size_t integer_length = bs_take_leading_integers(data, data + size, &cells);
    BS_AUTO_ARRAY struct bs_text *texts = nullptr;
    const size_t length =
        integer_length ? integer_length : bs_take_leading_strings(data, data + size, &texts);
    json_t *expected = parse_array(data, size);
    json_t *actual = parse_array(data + length, size - length);
    for (size_t i = 0; actual && i < arrlenu(cells) + arrlenu(texts); i++) {
        // The encoding is checked later, so here jansson must reject it on both sides.
        if (json_array_insert_new(actual, i,
                                  cells ? json_integer(cells[i])
                                        : json_stringn(texts[i].bytes, texts[i].length)) != 0) {
            json_decref(actual);
            actual = nullptr;
        }
    }
    if ((expected || actual) && !json_equal(expected, actual))
        abort();
    json_decref(expected);
    json_decref(actual);
    return 0;
}
