// Drops every name that came from the user's source or machine.
#pragma once

#include "model/model.h"

// Units and images stay where they are, so pointers to them remain valid.
void bs_redact_report(struct bs_report *report);
