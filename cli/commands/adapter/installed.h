// The adapters that there are.
#pragma once

#include "util/string_id.h"

struct bs_installed_adapter {
    bs_string_id name;
    bs_string_id
        program_directory; // of the compiler that the user built it for; null in the install
};

// An array, with the install's first.
struct bs_installed_adapter *bs_list_adapters(void);

// Null if the environment gives none. It need not exist.
bs_string_id bs_find_user_adapter_directory(void);
