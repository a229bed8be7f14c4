# Modules that load into processes that we did not choose: any program of a build, and any compiler.
# Those may run on a glibc as old as 2.17, so these modules import only the symbols listed here, with
# no symbol version. They are linked against a stub of libc.so.6, and any other import fails the link.

set(portable_functions
    __errno_location __snprintf_chk __stack_chk_fail __vsnprintf_chk __fprintf_chk __stpcpy_chk __memcpy_chk __realpath_chk __readlink_chk
    access clock_gettime close dl_iterate_phdr fclose fileno fmemopen fnmatch fprintf getauxval getenv getpid getrlimit lseek memcmp memcpy memmem
    memmove memrchr memset mmap munmap on_exit open read readlink realpath signal snprintf stpcpy strchr strchrnul strcmp strcpy strcspn strlen strncmp
    strpbrk strrchr strspn strstr strtol syscall vsnprintf write)
set(portable_variables environ program_invocation_short_name stderr __stack_chk_guard)

list(TRANSFORM portable_functions REPLACE ".+" "void \\0(void) {}\n")
list(JOIN portable_functions "" portable_functions)
list(JOIN portable_variables ", *" portable_variables)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/libc_stub/libc.c CONTENT "${portable_functions}void *${portable_variables};\n")
add_library(libc_stub SHARED ${PROJECT_BINARY_DIR}/libc_stub/libc.c)
target_compile_options(libc_stub PRIVATE -fno-builtin -w)
target_link_options(libc_stub PRIVATE -nostdlib LINKER:-soname,libc.so.6)
set_target_properties(
  libc_stub PROPERTIES NO_SONAME ON C_VISIBILITY_PRESET default EXPORT_COMPILE_COMMANDS OFF LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libc_stub)

function(buildstats_make_module_portable target)
  add_dependencies(${target} libc_stub)
  target_link_options(${target} PRIVATE -nostdlib LINKER:-z,defs)
  target_link_libraries(${target} PRIVATE libc_stub gcc)
  set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON)
endfunction()
