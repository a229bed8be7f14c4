#include "output/views/text_width.h"

static int count_character_bytes(const char *text) {
    int length = 1;
    while (((unsigned char)text[length] & 0xC0U) == 0x80)
        length++;
    return length;
}

// Scripts from U+3000 on are mostly two columns wide.
static int get_character_width(const char *text) {
    const unsigned char lead = (unsigned char)*text;
    return lead >= 0xE3 && lead != 0xEE ? 2 : 1;
}

int bs_measure_text_width(const char *text) {
    int width = 0;
    for (; *text; text += count_character_bytes(text))
        width += get_character_width(text);
    return width;
}

const char *bs_skip_columns(const char *text, int column_count) {
    for (; *text && column_count > 0; text += count_character_bytes(text))
        column_count -= get_character_width(text);
    return text;
}
