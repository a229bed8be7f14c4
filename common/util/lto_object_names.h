// The copies of the objects that LTO generates, which a link deletes or never writes. They wait
// among the records until `run` has read their references.
#pragma once

// The arguments are the run's id and the link's id. Any text of the object's own follows.
#define BS_LTO_OBJECT_FORMAT ".lto-%s-%s-"
#define BS_LTO_OBJECT_GLOB ".lto-*"
