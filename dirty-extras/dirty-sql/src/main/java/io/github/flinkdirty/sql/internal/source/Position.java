package io.github.flinkdirty.sql.internal.source;

import java.io.Serializable;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Says where a raw row was read. It is asked only for a bad one. */
@FunctionalInterface
interface Position extends Serializable {

    @Nullable String of(RowData raw);

    /** Such as {@code /data/movies.csv:75}. */
    static Position inFile(int path) {
        return raw -> raw.getString(path) + ":" + raw.getLong(LineReader.NUMBER_COLUMN);
    }

    /** Such as {@code orders-2@17}. */
    static Position inTopic(int topic, int partition, int offset) {
        return raw ->
                raw.getString(topic) + "-" + raw.getInt(partition) + "@" + raw.getLong(offset);
    }

    static Position unknown() {
        return raw -> null;
    }
}
