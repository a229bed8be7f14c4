// The order of the headline metrics on the page of a diff.

/** The most telling first. */
const LEADING_METRICS = [
  "coverage.unrecorded_objects",
  "work.total",
  "time.cpu_secs",
  "memory.flash_bytes",
  "memory.ram_bytes",
  "image_details.total_bytes",
  "image_details.code_area.bytes",
  "image_details.image_heap.bytes",
  "image_details.debug_info.bytes",
  "image_details.bss_bytes",
  "resource_usage.memory.peak_rss_bytes",
  "total_devirtualized_invokes",
  "virtual_calls.virtual",
  "virtual_calls.bound",
  "resource_usage.total_secs",
  "analysis_results.methods.reachable",
  "analysis_results.methods.total",
];

/** Lower for a metric that should be shown sooner. @param {string} name */
export function metricRank(name) {
  return LEADING_METRICS.includes(name) ? LEADING_METRICS.indexOf(name) : LEADING_METRICS.length;
}
