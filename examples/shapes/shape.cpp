#include "shape.hpp"

namespace geometry {

class square : public shape {
public:
    explicit square(double side) : side(side) {}
    [[nodiscard]] double area() const override {
        return side * side;
    }
    [[nodiscard]] std::string name() const override {
        return "square";
    }

private:
    double side;
};

class triangle : public shape {
public:
    triangle(double base, double height) : base(base), height(height) {}
    [[nodiscard]] double area() const override {
        return base * height / 2;
    }
    [[nodiscard]] std::string name() const override {
        return "triangle";
    }

private:
    double base;
    double height;
};

std::vector<std::unique_ptr<shape>> make_shapes(int count) {
    std::vector<std::unique_ptr<shape>> shapes;
    for (int size = 1; size <= count; size++) {
        if (size % 2)
            shapes.push_back(std::make_unique<square>(size));
        else
            shapes.push_back(std::make_unique<triangle>(size, size + 1));
    }
    return shapes;
}

} // namespace geometry
