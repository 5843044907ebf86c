package io.github.flinkdirty.sql.internal.format;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.internal.parse.Parser;
import io.github.flinkdirty.internal.source.Message;
import io.github.flinkdirty.sql.internal.check.CheckedFormat;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Joins the two formats of a Kafka table whose key and value are both {@code dirty}, so that a bad
 * message is one entry with both parts.
 *
 * <p>Kafka's connector serializes the two schemas together, so they still share this object in the
 * task. It parses the key and then the value of each message, on one thread.
 */
final class KeyAndValue implements Serializable {

    private static final long serialVersionUID = 1L;

    /** Whether the connector keeps tombstones from the schema of the value. */
    private final boolean upsert;

    private transient @Nullable DeserializationSchema<RowData> guardedValue;
    private transient byte @Nullable [] key;
    private transient @Nullable BadRecordException keyError;

    KeyAndValue(boolean upsert) {
        this.upsert = upsert;
    }

    /** Emits the rows of a good key, and leaves a bad one to the guard of the value. */
    DeserializationSchema<RowData> ofKey(DeserializationSchema<RowData> checked) {
        return new Forwarding(checked) {
            private static final long serialVersionUID = 1L;

            @Override
            public void deserialize(byte @Nullable [] message, Collector<RowData> out)
                    throws IOException {
                key = message;
                keyError = null;
                List<RowData> rows = new ArrayList<>(1);
                try {
                    checked.deserialize(message, new ListCollector<>(rows));
                } catch (BadRecordException e) {
                    keyError = e;
                    if (upsert) {
                        // No value may follow, and nothing says whether one will.
                        requireNonNull(guardedValue).deserialize(null, out);
                    }
                    return;
                }
                rows.forEach(out::collect);
            }
        };
    }

    /** Stores a message whose key or value is bad. */
    DeserializationSchema<RowData> ofValue(
            DeserializationSchema<RowData> checked, DirtyData dirty) {
        DeserializationSchema<RowData> guarded =
                dirty.wrap(
                        new Forwarding(checked) {
                            private static final long serialVersionUID = 1L;

                            @Override
                            public void deserialize(
                                    byte @Nullable [] message, Collector<RowData> out)
                                    throws IOException {
                                parseValue(checked, message, out);
                            }
                        });
        return new Forwarding(guarded) {
            private static final long serialVersionUID = 1L;

            @Override
            public void open(InitializationContext context) throws Exception {
                super.open(context);
                guardedValue = guarded;
            }

            @Override
            public void deserialize(byte @Nullable [] message, Collector<RowData> out)
                    throws IOException {
                guarded.deserialize(message, out);
            }
        };
    }

    private void parseValue(
            DeserializationSchema<RowData> checked, byte @Nullable [] value, Collector<RowData> out)
            throws IOException {
        if (keyError != null) {
            throw CheckedFormat.inKey(keyError, message(value));
        }
        try {
            checked.deserialize(value, out);
        } catch (BadRecordException e) {
            throw new BadRecordException(
                    String.valueOf(e.getMessage()),
                    e.getField().orElse(null),
                    e.getCause(),
                    message(value));
        }
    }

    private Message message(byte @Nullable [] value) {
        return new Message(value, null, new Envelope(key, List.of(), null));
    }

    private abstract static class Forwarding
            implements DeserializationSchema<RowData>, Parser.Isolating {
        private static final long serialVersionUID = 1L;

        private final DeserializationSchema<RowData> schema;

        Forwarding(DeserializationSchema<RowData> schema) {
            this.schema = schema;
        }

        @Override
        public void open(InitializationContext context) throws Exception {
            schema.open(context);
        }

        @Override
        public RowData deserialize(byte[] message) {
            throw new UnsupportedOperationException("A message may hold any number of rows.");
        }

        @Override
        public boolean isEndOfStream(RowData next) {
            return schema.isEndOfStream(next);
        }

        @Override
        public TypeInformation<RowData> getProducedType() {
            return schema.getProducedType();
        }
    }
}
