// Bits as text that JSON need not escape: base64url's digits, the lowest first.
#pragma once

#include "util/error.h"

#include <stddef.h>
#include <stdint.h>

enum { BS_DIGIT_BITS = 6 };

// Each handles `count` digits. The first returns their end.
char *bs_put_base64(char *text, uint64_t bits, size_t count);
uint64_t bs_take_base64(const char *text, size_t count, struct bs_error *error);

// Four digits for each three bytes, padded with zeros. Each returns an array.
char *bs_encode_base64(const uint8_t *bytes, size_t length);
uint8_t *bs_decode_base64(const char *text, size_t length, struct bs_error *error);
