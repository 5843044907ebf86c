package io.github.flinkdirty.sql.internal.source;

import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.internal.source.Parsed;
import io.github.flinkdirty.internal.text.Lines;
import io.github.flinkdirty.sql.internal.check.CheckedFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Turns a raw row into the rows of its message, or into the reason why it is bad. */
final class RowParser implements CountingFunction.Step<RowData> {

    private static final long serialVersionUID = 1L;

    private final RawRows rows;
    private final DeserializationSchema<RowData> valueSchema;
    private final @Nullable DeserializationSchema<RowData> keySchema;
    private final RowAssembler assembler;

    RowParser(
            RawRows rows,
            DeserializationSchema<RowData> valueSchema,
            @Nullable DeserializationSchema<RowData> keySchema,
            RowAssembler assembler) {
        this.rows = rows;
        this.valueSchema = valueSchema;
        this.keySchema = keySchema;
        this.assembler = assembler;
    }

    @Override
    public void open(DeserializationSchema.InitializationContext context) throws Exception {
        valueSchema.open(context);
        if (keySchema != null) {
            keySchema.open(context);
        }
    }

    @Override
    public Parsed<RowData> parse(RowData raw) throws IOException {
        byte[] value = rows.value(raw);
        boolean blank = value == null || value.length == 0;
        Parsed<RowData> parsed = new Parsed<>(() -> rows.message(raw), blank);
        try {
            if (rows.isFile()) {
                parseRecord(value, parsed);
            } else if (raw.getRowKind() != RowKind.DELETE) {
                valueSchema.deserialize(value, parsed);
            }
            assemble(raw, parsed);
        } catch (BadRecordException e) {
            parsed.fail(e);
        }
        return parsed;
    }

    private void parseRecord(byte @Nullable [] record, Parsed<RowData> parsed) throws IOException {
        if (record == null) {
            return;
        } else if (record.length > Lines.MAX_BYTES) {
            throw new BadRecordException("The line is longer than " + Lines.MAX_BYTES + " bytes.");
        } else if (record.length > 0 || !rows.readsEmptyLines()) {
            valueSchema.deserialize(record, parsed);
            return;
        }
        try {
            valueSchema.deserialize(new byte[] {'\n'}, parsed);
        } catch (BadRecordException notACell) {
            // An empty line holds nothing that could be lost.
        }
    }

    /** As Kafka's connector does, pairs each row of the value with each row of the key. */
    private void assemble(RowData raw, Parsed<RowData> parsed) throws IOException {
        List<RowData> values = parsed.values();
        if (keySchema == null) {
            for (int i = 0; i < values.size(); i++) {
                values.set(i, assembler.assemble(values.get(i), null, raw));
            }
            return;
        }
        boolean tombstone = raw.getRowKind() == RowKind.DELETE;
        List<RowData> keys = parseKey(keySchema, raw);
        if (keys.isEmpty() && (tombstone || !values.isEmpty())) {
            // Kafka's connector drops such a message without a word.
            throw new BadRecordException("The message has no key.");
        }
        List<RowData> bare = tombstone ? Collections.singletonList(null) : List.copyOf(values);
        values.clear();
        for (RowData value : bare) {
            keys.forEach(key -> parsed.collect(assembler.assemble(value, key, raw)));
        }
    }

    private List<RowData> parseKey(DeserializationSchema<RowData> schema, RowData raw)
            throws IOException {
        List<RowData> keys = new ArrayList<>(1);
        try {
            schema.deserialize(rows.key(raw), new ListCollector<>(keys));
        } catch (BadRecordException e) {
            throw CheckedFormat.inKey(e, null);
        }
        return keys;
    }
}
