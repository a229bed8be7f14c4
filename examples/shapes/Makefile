# A small C and C++ program with a static library, to try buildstats on.
CFLAGS ?= -O2
CXXFLAGS ?= $(CFLAGS)

shapes: main.o libshapes.a
	$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ -o $@

libshapes.a: shape.o checksum.o unused.o
	$(AR) rcs $@ $^

main.o shape.o: shape.hpp
main.o checksum.o: checksum.h

clean:
	$(RM) shapes libshapes.a *.o *.dwo *.buildstats.json

.PHONY: clean
