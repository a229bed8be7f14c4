// What icecream must send to its hosts, besides the file that -fplugin names.
#pragma once

#include "util/string_id.h"

// The adapters in `modules`, as a list for ICECC_EXTRAFILES. Null if icecream could not pack them:
// it would then compile everything locally, even without our flags.
bs_string_id bs_list_icecream_files(bs_string_id modules);
