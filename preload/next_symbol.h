// Finds the definitions that our interposers hide.
#pragma once

#define BS_INTERPOSER [[gnu::visibility("default")]]

enum bs_interposed_function : unsigned char {
#define BS_INTERPOSED(name) bs_index_of_##name,
#include "interposed.def"
#undef BS_INTERPOSED
};

// Call it before main, since dlsym takes a lock that another thread may hold across a fork.
void bs_find_next_symbols(void);

// A library's constructor can call an interposer earlier, and the symbol is then looked up here.
void *bs_get_next_symbol(enum bs_interposed_function function);
#define BS_NEXT(name) ((typeof(name) *)bs_get_next_symbol(bs_index_of_##name))
