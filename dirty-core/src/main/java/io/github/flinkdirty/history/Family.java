package io.github.flinkdirty.history;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The writers of one operator, in all runs that are linked by job keys. */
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
        Map<String, String> joined = new HashMap<>();
        for (Writer writer : lastEntryMillis.keySet()) {
            String run = representative(writer.getRunKey(), joined);
            String job = representative(writer.getJobKey(), joined);
            if (!run.equals(job)) {
                joined.put(run, job);
            }
        }
        Map<List<String>, Map<Writer, Long>> families = new HashMap<>();
        lastEntryMillis.forEach(
                (writer, millis) ->
                        families.computeIfAbsent(
                                        List.of(
                                                representative(writer.getRunKey(), joined),
                                                writer.getOperatorId()),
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

    private static String representative(String key, Map<String, String> joined) {
        String root = key;
        for (String next = joined.get(root); next != null; next = joined.get(root)) {
            root = next;
        }
        return root;
    }
}
