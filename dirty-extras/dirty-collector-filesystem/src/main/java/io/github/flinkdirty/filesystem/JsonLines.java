package io.github.flinkdirty.filesystem;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.MappingIterator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** The content of the store's own files: JSON objects, one on a line, each with the version. */
final class JsonLines {

    private static final int VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final ByteArrayOutputStream content = new ByteArrayOutputStream();

    static ObjectNode newLine() {
        return JSON.createObjectNode().put("version", VERSION);
    }

    /** Returns at least one line. */
    static List<JsonNode> parse(byte[] content) throws IOException {
        try (MappingIterator<JsonNode> values =
                JSON.readerFor(JsonNode.class).readValues(content)) {
            List<JsonNode> lines = values.readAll();
            if (lines.isEmpty()) {
                throw new IOException("It is empty.");
            }
            for (JsonNode line : lines) {
                int version = line.required("version").asInt();
                if (version > VERSION) {
                    throw new IOException(
                            "It has format version "
                                    + version
                                    + ", and this release reads up to "
                                    + VERSION
                                    + ". Upgrade flink-dirty.");
                }
            }
            return lines;
        }
    }

    JsonLines add(JsonNode line) throws IOException {
        content.writeBytes(JSON.writeValueAsBytes(line));
        content.write('\n');
        return this;
    }

    byte[] toBytes() {
        return content.toByteArray();
    }
}
