// Fuzzes the reader of response files, against the one that GNU's tools use.
#include "binutils/response_files.h"
#include "util/array.h"

#include <libiberty/libiberty.h>
#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    char **expected = buildargv(text);
    char **words = bs_split_response_file(text, &(bool){});
    // It makes one empty word of a blank text.
    const bool blank = !words && !**expected && !expected[1];
    if (!blank && arrlen(words) != countargv(expected))
        abort();
    bs_each (word, words)
        if (strcmp(*word, expected[word - words]) != 0)
            abort();
    arrfree(words);
    freeargv(expected);
    free(text);
    return 0;
}
