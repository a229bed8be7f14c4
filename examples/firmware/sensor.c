// Reads a number from a serial line. With -DUSE_STRTOD it also takes fractions.
#include <stdlib.h>

char line[256];
volatile int reading;

void read_sensor(void) {
#ifdef USE_STRTOD
    reading = (int)(1000 * strtod(line, NULL));
#else
    reading = 1000 * (int)strtol(line, NULL, 10);
#endif
}

void handle_reset(void) {
    for (;;)
        read_sensor();
}

__attribute__((section(".vectors"))) void (*const vectors[])(void) = {handle_reset};
