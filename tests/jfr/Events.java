// Prints the events of a recording as a JSON array, as the JDK's consumer API reads them.
// Times are in microseconds, a stack is outermost first, and what is not available is null.

import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.StringJoiner;
import jdk.jfr.Timespan;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;

class Events {
    static String quoted(String text) {
        var json = new StringBuilder("\"");
        for (char c : text.toCharArray())
            json.append(c < ' ' || c == '"' || c == '\\' ? "\\u%04x".formatted((int) c) : String.valueOf(c));
        return json.append('"').toString();
    }

    static long microseconds(long nanoseconds) {
        return (nanoseconds + 500) / 1000;
    }

    static String stack(RecordedStackTrace trace) {
        var frames = new ArrayDeque<String>();
        for (RecordedFrame frame : trace.getFrames())
            frames.addFirst(quoted(frame.getMethod().getType().getName() + ":" + frame.getMethod().getName()));
        return frames.toString();
    }

    static Object value(RecordedEvent event, ValueDescriptor field) {
        Object value = event.getValue(field.getName());
        if (field.getName().equals("startTime")) {
            Instant start = event.getStartTime();
            return start.getEpochSecond() * 1_000_000 + microseconds(start.getNano());
        }
        if (value instanceof Long number && number == Long.MIN_VALUE)
            return null;
        if (field.getAnnotation(Timespan.class) != null)
            return microseconds(event.getDuration(field.getName()).toNanos());
        if (value instanceof RecordedThread thread)
            return quoted(thread.getJavaName());
        if (value instanceof RecordedStackTrace trace)
            return stack(trace);
        return value instanceof String text ? quoted(text) : value;
    }

    public static void main(String[] arguments) throws Exception {
        var events = new StringJoiner(",\n", "[", "]");
        for (RecordedEvent event : RecordingFile.readAllEvents(Path.of(arguments[0]))) {
            var members = new StringJoiner(",", "{", "}");
            members.add("\"type\":" + quoted(event.getEventType().getName().replaceAll(".*[.]", "")));
            for (ValueDescriptor field : event.getFields())
                members.add(quoted(field.getName()) + ":" + value(event, field));
            events.add(members.toString());
        }
        new PrintStream(System.out, true, StandardCharsets.UTF_8).println(events);
    }
}
