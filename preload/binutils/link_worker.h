// A child of the linker that records the link, so that it can start while the linker still runs. A
// thread would add its memory to the linker's peak RSS.
#pragma once

#include "model/model.h"

// Forks the worker, which calls `work` and exits. There is none if no core is to spare for it, or
// if it cannot start. It ends with the linker at the latest.
void bs_start_link_worker(void (*work)(void *));
bool bs_has_link_worker(void);

// Each of the worker's calls waits for one of the linker's. There are at most two.
void bs_send_link_usage(const struct bs_process *usage);
struct bs_process bs_receive_link_usage(void);

// Waits for the worker to exit. Returns whether its `work` has returned.
bool bs_finish_link_worker(void);
// Does nothing if there is no worker.
void bs_cancel_link_worker(void);
