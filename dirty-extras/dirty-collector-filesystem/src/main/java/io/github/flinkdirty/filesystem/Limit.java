package io.github.flinkdirty.filesystem;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** The note that a writer has stopped its job on a limit. */
final class Limit {

    private static final Pattern NAME = Pattern.compile(EntryId.WRITER + "_[0-9a-f]{32}\\.json");

    final String file;
    final String writer;
    final @Nullable String reason;
    final @Nullable String entryId;

    private Limit(String file, JsonNode line) {
        this.file = file;
        writer = line.required("writer").asText();
        reason = line.path("reason").textValue();
        entryId = line.path("entry").textValue();
    }

    static void write(
            StoreFolder folder, String writer, @Nullable String reason, @Nullable String entryId)
            throws IOException {
        byte[] content =
                new JsonLines()
                        .add(
                                JsonLines.newLine()
                                        .put("writer", writer)
                                        .put("reason", reason)
                                        .put("entry", entryId))
                        .toBytes();
        folder.put(
                StoreFolder.LIMITS + "/" + writer + "_" + StoreFolder.digest(content) + ".json",
                content);
    }

    /** That of the oldest writer first. */
    static List<Limit> readAll(StoreFolder folder) throws IOException {
        List<Limit> limits = new ArrayList<>();
        for (String name : new TreeSet<>(folder.list(StoreFolder.LIMITS))) {
            if (NAME.matcher(name).matches()) {
                String file = StoreFolder.LIMITS + "/" + name;
                folder.read(file, content -> new Limit(file, JsonLines.parse(content).get(0)))
                        .ifPresent(limits::add);
            }
        }
        return limits;
    }
}
