#include "input/text.h"

#include "util/memory.h"
#include "util/string_id.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

bool bs_decode_text(char **bytes, size_t *length, struct bs_error *error) {
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    if (bs_starts_with(*bytes, utf8_mark)) {
        *length -= strlen(utf8_mark);
        memmove(*bytes, *bytes + strlen(utf8_mark), *length + 1);
    } else if (bs_starts_with(*bytes, "\xFF\xFE") || bs_starts_with(*bytes, "\xFE\xFF")) {
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter == -1)
            return bs_set_error(error, "it is in UTF-16, which this system cannot convert");
        size_t capacity = *length * 2;
        char *text = bs_allocate(capacity + 1, 1);
        char *from = *bytes;
        char *to = text;
        if (iconv(converter, &from, length, &to, &capacity) == (size_t)-1)
            bs_set_error(error, "at offset %td: it is not the UTF-16 that it claims to be",
                         from - *bytes);
        iconv_close(converter);
        free(*bytes);
        *bytes = text;
        *length = (size_t)(to - text);
    }
    return !bs_has_error(error);
}
