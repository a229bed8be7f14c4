// Before glibc 2.34, these functions are in libdl, which the host program may not link. A portable
// module must not depend on libdl either: the dynamic loader would take it from the system, which
// need not match the program's own libc. So each is null where the program lacks it.
#pragma once

#include <dlfcn.h>

#pragma weak dladdr
#pragma weak dlerror
#pragma weak dlopen
#pragma weak dlsym
