#include "passes/object_stream.h"

#include "passes/llvm_compat.h"

extern "C" {
#include "recorder/lto_objects.h"
}

#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/MC/MCAssembler.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCELFObjectWriter.h>
#include <llvm/MC/MCObjectStreamer.h>

#include <atomic>
#include <string>

llvm::raw_svector_ostream *
find_object_stream([[maybe_unused]] llvm::ArrayRef<llvm::Pass *> passes) {
#if BS_HAS_PUBLIC_OBJECT_WRITER
    for (llvm::Pass *pass : passes) {
        if (!pass->getPassName().ends_with(" Assembly Printer"))
            continue;
        llvm::MCStreamer *streamer = static_cast<llvm::AsmPrinter *>(pass)->OutStreamer.get();
        if (!streamer || streamer->hasRawTextSupport() ||
            streamer->getContext().getObjectFileType() != llvm::MCContext::IsELF)
            return nullptr;
        llvm::MCObjectWriter &writer =
            static_cast<llvm::MCObjectStreamer *>(streamer)->getAssembler().getWriter();
        return llvm::dyn_cast<llvm::raw_svector_ostream>(
            &static_cast<llvm::ELFObjectWriter &>(writer).OS);
    }
#endif
    return nullptr;
}

void save_object(llvm::raw_svector_ostream &stream) {
    static std::atomic<int> object_count;
    bs_save_lto_object(std::to_string(object_count++).c_str(), stream.str().data(),
                       stream.str().size());
}
