#include "checksum.h"

#include <assert.h>

unsigned checksum(const char *text) {
    assert(text);
    unsigned sum = 0;
    for (; *text; text++)
        sum = (sum * 31) + (unsigned char)*text;
    return sum;
}
