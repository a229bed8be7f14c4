// The buffer in which lld receives a module's generated object. lld writes no file of it.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class Pass;
class raw_svector_ostream;
} // namespace llvm

// Searches the code generator's function passes. Returns null if the object goes to a cache's file,
// and before LLVM 20, whose headers do not show the writer.
llvm::raw_svector_ostream *find_object_stream(llvm::ArrayRef<llvm::Pass *> passes);

// Call it once the code generator has ended.
void save_object(llvm::raw_svector_ostream &stream);
