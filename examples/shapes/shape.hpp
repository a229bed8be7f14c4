#pragma once

#include <memory>
#include <string>
#include <vector>

namespace geometry {

class shape {
public:
    virtual ~shape() = default;
    [[nodiscard]] virtual double area() const = 0;
    [[nodiscard]] virtual std::string name() const = 0;
};

std::vector<std::unique_ptr<shape>> make_shapes(int count);

} // namespace geometry
