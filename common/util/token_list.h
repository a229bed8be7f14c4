// Sets of words as one string, with a space before and after each word. Unlike an array of
// pointers, such a string needs no relocation when a module is loaded.
#pragma once

#include <string.h>

static inline bool bs_token_list_contains(const char *list, const char *token, size_t length) {
    const char *const end = list + strlen(list);
    for (const char *at = list; length && (at = memmem(at, (size_t)(end - at), token, length));
         at++)
        if (at > list && at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}
