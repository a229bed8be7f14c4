// The JDK's own types keep the JVM's order of fields, which some readers assume.
#include "export/jfr/types.h"

#include "util/array.h"

#define FIELDS(...) \
    (const struct bs_jfr_field[]){__VA_ARGS__}, bs_count(((struct bs_jfr_field[]){__VA_ARGS__}))
#define PLAIN(name, type) {name, BS_JFR_##type}
#define POOLED(name, type) {name, BS_JFR_##type, BS_JFR_POOLED}

#define TEXT(name, label) {name, BS_JFR_SYMBOL, BS_JFR_POOLED, label}
#define COUNT(name, label) {name, BS_JFR_LONG, BS_JFR_INLINE, label}
#define TIME(name, label) {name, BS_JFR_LONG, BS_JFR_INLINE, label, BS_JFR_TIMESPAN}
#define BYTES(name, label) {name, BS_JFR_LONG, BS_JFR_INLINE, label, BS_JFR_DATA_AMOUNT}
#define START {"startTime", BS_JFR_LONG, BS_JFR_INLINE, "Start Time", BS_JFR_TIMESTAMP}
#define INTERVAL START, TIME("duration", "Duration")
#define THREAD(name) {name, BS_JFR_THREAD, BS_JFR_POOLED, "Thread"}
#define EXACT {"exact", BS_JFR_BOOLEAN, BS_JFR_INLINE, "Exact"}
#define USAGE TIME("cpuTime", "CPU Time"), BYTES("peakMemory", "Peak Memory")
#define SIZES BYTES("size", "Size"), BYTES("codeSize", "Code"), BYTES("dataSize", "Data")

static const struct bs_jfr_field span[BS_JFR_SPAN_FIELD_COUNT] = {
    INTERVAL,
    THREAD("eventThread"),
    TEXT("unit", "Unit"),
    TEXT("phase", "Phase"),
    TEXT("name", "Name"),
    TEXT("function", "Function"),
    TEXT("changed", "Changed"),
};
#define SPAN_UP_TO(last) span, BS_JFR_SPAN_##last + 1

const enum bs_jfr_id bs_jfr_span_events[BS_SPAN_KIND_COUNT] = {
    [BS_SPAN_PASS] = BS_JFR_PASS,     [BS_SPAN_STAGE] = BS_JFR_PHASE,
    [BS_SPAN_HEADER] = BS_JFR_HEADER, [BS_SPAN_TEMPLATE] = BS_JFR_TEMPLATE,
    [BS_SPAN_GC] = BS_JFR_GC,
};

const struct bs_jfr_type bs_jfr_types[BS_JFR_ID_COUNT] = {
    [BS_JFR_BOOLEAN] = {"boolean"},
    [BS_JFR_INT] = {"int"},
    [BS_JFR_LONG] = {"long"},
    [BS_JFR_STRING] = {"java.lang.String"},

    [BS_JFR_CONTENT_TYPE] = {"jdk.jfr.ContentType", BS_JFR_ANNOTATION},
    [BS_JFR_LABEL] = {"jdk.jfr.Label", BS_JFR_ANNOTATION, FIELDS(PLAIN("value", STRING))},
    [BS_JFR_CATEGORY] = {"jdk.jfr.Category", BS_JFR_ANNOTATION,
                         FIELDS({"value", BS_JFR_STRING, BS_JFR_ARRAY})},
    [BS_JFR_TIMESPAN] = {"jdk.jfr.Timespan", BS_JFR_UNIT_ANNOTATION,
                         FIELDS(PLAIN("value", STRING))},
    [BS_JFR_TIMESTAMP] = {"jdk.jfr.Timestamp", BS_JFR_UNIT_ANNOTATION,
                          FIELDS(PLAIN("value", STRING))},
    [BS_JFR_DATA_AMOUNT] = {"jdk.jfr.DataAmount", BS_JFR_UNIT_ANNOTATION,
                            FIELDS(PLAIN("value", STRING))},

    [BS_JFR_SYMBOL] = {"jdk.types.Symbol", BS_JFR_SIMPLE, FIELDS(PLAIN("string", STRING))},
    [BS_JFR_FRAME_TYPE] = {"jdk.types.FrameType", BS_JFR_SIMPLE,
                           FIELDS(PLAIN("description", STRING))},
    [BS_JFR_THREAD_STATE] = {"jdk.types.ThreadState", BS_JFR_SIMPLE, FIELDS(PLAIN("name", STRING))},
    [BS_JFR_THREAD_GROUP] = {"jdk.types.ThreadGroup", BS_JFR_PLAIN,
                             FIELDS(POOLED("parent", THREAD_GROUP), PLAIN("name", STRING))},
    [BS_JFR_THREAD] = {"java.lang.Thread", BS_JFR_PLAIN,
                       FIELDS(PLAIN("osName", STRING), PLAIN("osThreadId", LONG),
                              PLAIN("javaName", STRING), PLAIN("javaThreadId", LONG),
                              POOLED("group", THREAD_GROUP))},
    [BS_JFR_CLASS_LOADER] = {"jdk.types.ClassLoader", BS_JFR_PLAIN,
                             FIELDS(POOLED("type", CLASS), POOLED("name", SYMBOL))},
    [BS_JFR_PACKAGE] = {"jdk.types.Package", BS_JFR_PLAIN, FIELDS(POOLED("name", SYMBOL))},
    [BS_JFR_CLASS] = {"java.lang.Class", BS_JFR_PLAIN,
                      FIELDS(POOLED("classLoader", CLASS_LOADER), POOLED("name", SYMBOL),
                             POOLED("package", PACKAGE), PLAIN("modifiers", INT),
                             PLAIN("hidden", BOOLEAN))},
    [BS_JFR_METHOD] = {"jdk.types.Method", BS_JFR_PLAIN,
                       FIELDS(POOLED("type", CLASS), POOLED("name", SYMBOL),
                              POOLED("descriptor", SYMBOL), PLAIN("modifiers", INT),
                              PLAIN("hidden", BOOLEAN))},
    [BS_JFR_STACK_FRAME] = {"jdk.types.StackFrame", BS_JFR_PLAIN,
                            FIELDS(POOLED("method", METHOD), PLAIN("lineNumber", INT),
                                   PLAIN("bytecodeIndex", INT), POOLED("type", FRAME_TYPE))},
    [BS_JFR_STACK_TRACE] = {"jdk.types.StackTrace", BS_JFR_PLAIN,
                            FIELDS(PLAIN("truncated", BOOLEAN),
                                   {"frames", BS_JFR_STACK_FRAME, BS_JFR_ARRAY})},
    [BS_JFR_REPORT] = {"buildstats.Report", BS_JFR_PLAIN,
                       FIELDS(PLAIN("last", BOOLEAN), PLAIN("size", LONG), PLAIN("value", STRING),
                              PLAIN("checksum", STRING))},

    [BS_JFR_SAMPLE] = {"jdk.ExecutionSample", BS_JFR_EVENT,
                       FIELDS(START, THREAD("sampledThread"), POOLED("stackTrace", STACK_TRACE),
                              POOLED("state", THREAD_STATE)),
                       "Derived Sample", "Time"},
    [BS_JFR_BUILD] = {"buildstats.Build", BS_JFR_EVENT,
                      FIELDS(INTERVAL, USAGE, COUNT("compiles", "Compiles"),
                             COUNT("links", "Links"), COUNT("exitStatus", "Exit Status"),
                             TIME("sampleInterval", "Sample Interval")),
                      "Build", "Jobs"},
    [BS_JFR_UNIT] = {"buildstats.Unit", BS_JFR_EVENT,
                     FIELDS(INTERVAL, THREAD("eventThread"), USAGE, TEXT("unit", "Unit"),
                            TEXT("object", "Object"), TEXT("compiler", "Compiler"), SIZES,
                            TIME("threshold", "Threshold")),
                     "Unit", "Jobs"},
    [BS_JFR_LINK] = {"buildstats.Link", BS_JFR_EVENT,
                     FIELDS(INTERVAL, THREAD("eventThread"), USAGE, TEXT("image", "Image"),
                            TEXT("linker", "Linker"), SIZES),
                     "Link", "Jobs"},
    [BS_JFR_STEP] = {"buildstats.Step", BS_JFR_EVENT,
                     FIELDS(INTERVAL, THREAD("eventThread"), USAGE, TEXT("program", "Program"),
                            TEXT("output", "Output"), TEXT("kind", "Kind"), TIME("slack", "Slack"),
                            COUNT("exitStatus", "Exit Status")),
                     "Step", "Jobs"},
    [BS_JFR_PASS] = {"buildstats.Pass", BS_JFR_EVENT, SPAN_UP_TO(CHANGED), "Pass", "Compiler"},
    [BS_JFR_PHASE] = {"buildstats.Phase", BS_JFR_EVENT, SPAN_UP_TO(PHASE), "Phase", "Compiler"},
    [BS_JFR_HEADER] = {"buildstats.Header", BS_JFR_EVENT, SPAN_UP_TO(NAME), "Header", "Compiler"},
    [BS_JFR_TEMPLATE] = {"buildstats.Template", BS_JFR_EVENT, SPAN_UP_TO(NAME), "Template",
                         "Compiler"},
    [BS_JFR_GC] = {"buildstats.GarbageCollection", BS_JFR_EVENT, SPAN_UP_TO(NAME),
                   "Garbage Collection", "Compiler"},
    [BS_JFR_PASS_TOTAL] = {"buildstats.PassTotal", BS_JFR_EVENT,
                           FIELDS(START, TEXT("phase", "Phase"), TEXT("name", "Name"),
                                  TIME("time", "Time"), COUNT("runs", "Runs")),
                           "Pass Total", "Time"},
    [BS_JFR_COUNTER] = {"buildstats.Counter", BS_JFR_EVENT,
                        FIELDS(START, TEXT("image", "Image"), TEXT("name", "Name"),
                               COUNT("value", "Value"), EXACT),
                        "Counter", "Results"},
    [BS_JFR_CHECKS] = {"buildstats.Checks", BS_JFR_EVENT,
                       FIELDS(START, TEXT("image", "Image"), TEXT("name", "Name"), EXACT,
                              COUNT("afterLowering", "After Lowering"),
                              COUNT("beforeIpa", "Before IPA"), COUNT("afterIpa", "After IPA"),
                              COUNT("beforeOptimizing", "Before Optimizing"),
                              COUNT("afterOptimizing", "After Optimizing")),
                       "Runtime Checks", "Results"},
    [BS_JFR_SECTION] = {"buildstats.Section", BS_JFR_EVENT,
                        FIELDS(START, TEXT("image", "Image"), TEXT("name", "Name"),
                               TEXT("area", "Area"), BYTES("size", "Size"),
                               BYTES("memorySize", "Size in Memory")),
                        "Section", "Results"},
};
