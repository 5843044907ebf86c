package io.github.flinkdirty.sql.internal.source;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.internal.source.Message;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the wrapped connector: a message's value; its key from Kafka, or its line and the
 * values of its folders from a file; and then metadata.
 */
final class RawRows implements Serializable {

    static final String VALUE = "$bytes";
    static final String KEY = "$key";
    static final String LINE = "$line";

    private static final long serialVersionUID = 1L;

    private static final String FILE_PATH = "file.path";
    private static final List<String> IN_TOPIC = List.of("topic", "partition", "offset");
    private static final List<String> OF_KAFKA =
            List.of("topic", "partition", "offset", "headers", "timestamp");

    private final RowType type;
    private final boolean kafka;
    private final boolean file;
    private final boolean inTopic;
    private final boolean readsEmptyLines;

    RawRows(RowType type, List<String> metadataOfEntries, boolean readsEmptyLines) {
        this.type = type;
        this.kafka = type.getFieldNames().contains(KEY);
        this.file = type.getFieldNames().contains(LINE);
        this.inTopic = metadataOfEntries.containsAll(IN_TOPIC);
        this.readsEmptyLines = readsEmptyLines;
    }

    /** The metadata that an entry needs, of what a connector with these columns has. */
    static List<String> metadataOfEntries(List<String> columns, Set<String> available) {
        if (columns.contains(LINE)) {
            return List.of(FILE_PATH);
        } else if (columns.contains(KEY)) {
            return OF_KAFKA;
        }
        return available.containsAll(IN_TOPIC) ? IN_TOPIC : List.of();
    }

    boolean isKafka() {
        return kafka;
    }

    boolean isFile() {
        return file;
    }

    boolean readsEmptyLines() {
        return readsEmptyLines;
    }

    byte @Nullable [] value(RowData raw) {
        return raw.isNullAt(0) ? null : raw.getBinary(0);
    }

    byte @Nullable [] key(RowData raw) {
        return raw.isNullAt(1) ? null : raw.getBinary(1);
    }

    RowData.FieldGetter getter(String column) {
        int index = type.getFieldIndex(column);
        return RowData.createFieldGetter(type.getTypeAt(index).copy(true), index);
    }

    /** Asked only for a bad message. */
    Message message(RowData raw) {
        return new Message(value(raw), position(raw), kafka ? envelope(raw) : Envelope.NONE);
    }

    /** Such as {@code /data/movies.csv:75} or {@code orders-2@17}. */
    private @Nullable String position(RowData raw) {
        if (file) {
            return get(raw, FILE_PATH) + ":" + get(raw, LINE);
        }
        return inTopic
                ? get(raw, "topic") + "-" + get(raw, "partition") + "@" + get(raw, "offset")
                : null;
    }

    /** The connector gives headers as a map: without order, and with the last of each name. */
    private Envelope envelope(RowData raw) {
        MapData map = (MapData) requireNonNull(get(raw, "headers"));
        ArrayData names = map.keyArray();
        ArrayData values = map.valueArray();
        List<Envelope.Header> headers = new ArrayList<>();
        for (int i = 0; i < map.size(); i++) {
            headers.add(
                    new Envelope.Header(
                            names.getString(i).toString(),
                            values.isNullAt(i) ? null : values.getBinary(i)));
        }
        headers.sort(Comparator.comparing(Envelope.Header::getName));
        long millis = ((TimestampData) requireNonNull(get(raw, "timestamp"))).getMillisecond();
        return new Envelope(key(raw), headers, millis < 0 ? null : Instant.ofEpochMilli(millis));
    }

    private @Nullable Object get(RowData raw, String column) {
        return getter(column).getFieldOrNull(raw);
    }
}
