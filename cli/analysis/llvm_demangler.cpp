extern "C" {
#include "analysis/llvm_demangler.h"
}

#include <llvm/Demangle/ItaniumDemangle.h>

#include <algorithm>
#include <cstring>
#include <memory_resource>

namespace {

namespace itanium = llvm::itanium_demangle;

// The interface that LLVM's parser expects. Nodes need no destructor.
class node_allocator {
public:
    template <typename Node, typename... Arguments> Node *makeNode(Arguments &&...arguments) {
        return new (arena.allocate(sizeof(Node))) Node(std::forward<Arguments>(arguments)...);
    }

    void *allocateNodeArray(size_t count) {
        return arena.allocate(std::max<size_t>(count, 1) * sizeof(itanium::Node *));
    }

private:
    std::pmr::monotonic_buffer_resource arena;
};

// The nodes form a graph that is printed as a tree. This skips the rest of that tree once the text
// is too long, or once too many nodes were visited, as empty packs print nothing.
class bounded_buffer : public itanium::OutputBuffer {
public:
    ~bounded_buffer() override {
        std::free(getBuffer());
    }

    void printLeft(const itanium::Node &node) override {
        if (visit_node())
            OutputBuffer::printLeft(node);
    }

    void printRight(const itanium::Node &node) override {
        if (visit_node())
            OutputBuffer::printRight(node);
    }

    void copy_to(bs_demangled_name *name) {
        name->is_truncated = !visit_node();
        name->length = std::min({getCurrentPosition(), valid_length, sizeof name->text});
        std::copy_n(getBuffer(), name->length, name->text);
    }

private:
    bool visit_node() {
        if (remaining_visits == 1 ||
            (remaining_visits > 0 && getCurrentPosition() > BS_MAX_DEMANGLED_LENGTH)) {
            remaining_visits = 0;
            valid_length = getCurrentPosition();
        } else if (remaining_visits > 0) {
            remaining_visits--;
        }
        return remaining_visits > 0;
    }

    int remaining_visits = 16 * BS_MAX_DEMANGLED_LENGTH;
    size_t valid_length = SIZE_MAX;
};

} // namespace

bool bs_demangle_with_llvm(const char *symbol, bool has_parameters, bs_demangled_name *name) {
    itanium::ManglingParser<node_allocator> parser(symbol, symbol + std::strlen(symbol));
    const itanium::Node *root = parser.parse(has_parameters);
    if (!root)
        return false;
    bounded_buffer buffer;
    root->print(buffer);
    buffer.copy_to(name);
    return true;
}
