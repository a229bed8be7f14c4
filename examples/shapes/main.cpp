#include "checksum.h"
#include "shape.hpp"

#include <cstdio>
#include <map>

int main() {
    const auto shapes = geometry::make_shapes(10);
    std::map<std::string, double> areas;
    for (const auto &shape : shapes)
        areas[shape->name()] += shape->area();
    for (const auto &[name, area] : areas)
        std::printf("%-10s %8.1f  %08x\n", name.c_str(), area, checksum(name.c_str()));
}
