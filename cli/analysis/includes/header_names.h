// The names by which sources include system headers.
#pragma once

// As "sys/stat.h", which is the end of `path`. Null unless `path` is in the include directory of a
// compiler, its C++ library or the system.
const char *bs_get_system_header_name(const char *path);
