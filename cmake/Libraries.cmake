# The system's libraries. All but libcurl are linked statically, since each shared library adds to
# the start of every compile.

function(buildstats_import name header file package)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${file})
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(FATAL_ERROR "${file} or ${header} was not found. Install ${package}, or run ./bootstrap.")
  endif()
  add_library(system::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(system::${name} PROPERTIES IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

buildstats_import(jansson jansson.h libjansson.a libjansson-dev)
buildstats_import(xxhash xxhash.h libxxhash.a libxxhash-dev)
buildstats_import(iberty libiberty/demangle.h libiberty.a libiberty-dev)
buildstats_import(yajl yajl/yajl_parse.h libyajl_s.a libyajl-dev)
buildstats_import(z zlib.h libz.a zlib1g-dev)
buildstats_import(zstd zstd.h libzstd.a libzstd-dev)
buildstats_import(libelf gelf.h libelf.a libelf-dev)
buildstats_import(libdw elfutils/libdw.h libdw.a libdw-dev)
set_target_properties(system::libdw PROPERTIES INTERFACE_LINK_LIBRARIES "system::libelf;system::z")
buildstats_import(curl curl/curl.h curl libcurl4-openssl-dev)

find_path(stb_INCLUDE_DIR stb/stb_ds.h)
if(NOT stb_INCLUDE_DIR)
  message(FATAL_ERROR "stb/stb_ds.h was not found. Install libstb-dev, or run ./bootstrap.")
endif()

# From LLVM 21, its demangler's output can be bounded. Only this one small archive is linked.
file(GLOB llvm_prefixes /usr/lib/llvm-2[1-9] /usr/lib/llvm-[3-9][0-9])
list(SORT llvm_prefixes ORDER DESCENDING)
block()
  list(APPEND CMAKE_PREFIX_PATH ${llvm_prefixes})
  buildstats_import(llvm_demangle llvm/Demangle/ItaniumDemangle.h libLLVMDemangle.a llvm-22-dev)
endblock()
