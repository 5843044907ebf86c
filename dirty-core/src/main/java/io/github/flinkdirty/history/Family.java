package io.github.flinkdirty.history;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The writers of one operator, in all runs that are linked by job keys or by state. */
final class Family {

    final Map<String, Run> runs = new HashMap<>();
    final Map<String, Attempt> attemptsByWriter = new HashMap<>();
    private final Map<Writer, Long> lastEntryMillis;

    private Family(Map<Writer, Long> lastEntryMillis) {
        this.lastEntryMillis = lastEntryMillis;
        lastEntryMillis.keySet().stream()
                .collect(Collectors.groupingBy(Writer::getRunKey))
                .forEach((key, writers) -> runs.put(key, new Run(writers, lastEntryMillis)));
        for (Attempt attempt : attempts()) {
            attempt.writers.forEach(writer -> attemptsByWriter.put(writer.getId(), attempt));
        }
    }

    static List<Family> allIn(Map<Writer, Long> lastEntryMillis) {
        // A run may have several job keys, so runs and keys are joined into sets.
        Map<List<String>, List<String>> joined = new HashMap<>();
        for (Writer writer : lastEntryMillis.keySet()) {
            joinRunWith(writer.getJobKey(), writer, joined);
            // A purge may have removed each writer of that run that had this one's job key.
            writer.getOrigin().ifPresent(origin -> joinRunWith(origin.getRunKey(), writer, joined));
        }
        Map<List<String>, Map<Writer, Long>> families = new HashMap<>();
        lastEntryMillis.forEach(
                (writer, millis) ->
                        families.computeIfAbsent(
                                        representative(writer, writer.getRunKey(), joined),
                                        unused -> new HashMap<>())
                                .put(writer, millis));
        return families.values().stream().map(Family::new).collect(Collectors.toList());
    }

    List<Attempt> attempts() {
        return runs.values().stream()
                .flatMap(run -> run.attempts.stream())
                .collect(Collectors.toList());
    }

    /** Only the beginning may go: a writer in the middle links its elders to its heirs. */
    Stream<Writer> emptyBeginning(long beforeMillis) {
        long end =
                lastEntryMillis.entrySet().stream()
                        .filter(writer -> writer.getValue() > 0)
                        .mapToLong(writer -> Attempt.openMillisOf(writer.getKey()))
                        .reduce(beforeMillis, Math::min);
        return runs.values().stream().flatMap(run -> run.writersBefore(end));
    }

    private static void joinRunWith(
            String key, Writer writer, Map<List<String>, List<String>> joined) {
        List<String> run = representative(writer, writer.getRunKey(), joined);
        List<String> other = representative(writer, key, joined);
        if (!run.equals(other)) {
            joined.put(run, other);
        }
    }

    /** For each operator apart: one that has lost its state begins anew, though its job goes on. */
    private static List<String> representative(
            Writer writer, String key, Map<List<String>, List<String>> joined) {
        List<String> root = List.of(writer.getOperatorId(), key);
        for (List<String> next = joined.get(root); next != null; next = joined.get(root)) {
            root = next;
        }
        return root;
    }
}
