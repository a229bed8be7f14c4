// Names from a compiler or a symbol table, in the form in which they may be stored.
#pragma once

#include "util/string_id.h"

// Cuts a name that is longer than 320 bytes, and adds a digest that keeps it distinct.
bs_string_id bs_shorten_name(bs_string_id name);

// Interns a symbol's name, or that of a section that is named after one. A string in a template
// argument may come from a -D option, and is mangled as a run of character literals: their values
// become a digest and zeros. The result still demangles.
bs_string_id bs_intern_symbol_name(const char *name);
bool bs_has_string_literal(const char *name);

// Whether the symbol may have the number of a lambda or an unnamed type in it. That number changes
// when another one is written before it.
bool bs_may_have_ordinal(const char *symbol);
