// Picks the compiler flags that explain a change in time or size.
#pragma once

#include "model/model.h"

// Whether `flag` shapes the code and can hold nothing private.
bool bs_is_recordable_flag(const char *flag);

// Adds `flag` to the toolchain's flags if it is recordable.
void bs_note_flag(struct bs_toolchain *toolchain, const char *flag);

// Once all flags are noted: moves those of the driver's command line to the front, and sets
// `given_flag_count` and `driver_flags`. The driver is this process if `is_driver`, and otherwise
// its parent. Changes nothing if that command line cannot be read or has a response file.
void bs_note_given_flags(struct bs_toolchain *toolchain, bool is_driver);
