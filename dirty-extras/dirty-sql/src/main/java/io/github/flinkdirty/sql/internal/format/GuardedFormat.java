package io.github.flinkdirty.sql.internal.format;

import io.github.flinkdirty.sql.internal.check.CheckedFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;

/** A format whose decoders store bad messages as dirty data and go on. */
final class GuardedFormat implements DecodingFormat<DeserializationSchema<RowData>> {

    private final CheckedFormat format;
    private final UnaryOperator<DeserializationSchema<RowData>> guard;

    GuardedFormat(CheckedFormat format, UnaryOperator<DeserializationSchema<RowData>> guard) {
        this.format = format;
        this.guard = guard;
    }

    @Override
    public DeserializationSchema<RowData> createRuntimeDecoder(
            DynamicTableSource.Context context, DataType physicalType) {
        return guard.apply(format.createRuntimeDecoder(context, physicalType));
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        return format.listReadableMetadata();
    }

    @Override
    public void applyReadableMetadata(List<String> keys) {
        format.applyReadableMetadata(keys);
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return format.getChangelogMode();
    }
}
