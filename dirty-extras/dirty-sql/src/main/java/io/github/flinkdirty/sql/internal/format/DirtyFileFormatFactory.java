package io.github.flinkdirty.sql.internal.format;

import io.github.flinkdirty.sql.internal.file.FileLayout;
import io.github.flinkdirty.sql.internal.file.ParsedFiles;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.table.DeserializationSchemaAdapter;
import org.apache.flink.connector.file.table.factories.BulkReaderFormatFactory;
import org.apache.flink.connector.file.table.format.BulkDecodingFormat;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.DataType;

/**
 * The format {@code dirty} for Flink's filesystem connector, which would otherwise cut a CSV file
 * at each line end, also within a cell.
 */
@Internal
public final class DirtyFileFormatFactory implements BulkReaderFormatFactory {

    private final DirtyFormatFactory messages = new DirtyFormatFactory();

    @Override
    public String factoryIdentifier() {
        return messages.factoryIdentifier();
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return messages.requiredOptions();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return messages.optionalOptions();
    }

    @Override
    public BulkDecodingFormat<RowData> createDecodingFormat(
            DynamicTableFactory.Context table, ReadableConfig options) {
        Map<String, String> innerOptions = messages.innerOptions(options);
        String inner = options.get(DirtyFormatFactory.FORMAT);
        FileLayout.requireRecords(inner);
        DecodingFormat<DeserializationSchema<RowData>> format =
                messages.createDecodingFormat(table, options);
        String name = table.getObjectIdentifier().getObjectName();

        return new BulkDecodingFormat<>() {
            @Override
            public BulkFormat<RowData, FileSourceSplit> createRuntimeDecoder(
                    DynamicTableSource.Context context, DataType type) {
                DeserializationSchema<RowData> schema = format.createRuntimeDecoder(context, type);
                List<String> columns = DataType.getFieldNames(type);
                return inner.equals("csv")
                        ? new ParsedFiles(
                                new FileLayout(name, columns, inner, innerOptions, false), schema)
                        : new DeserializationSchemaAdapter(schema);
            }

            @Override
            public ChangelogMode getChangelogMode() {
                return format.getChangelogMode();
            }
        };
    }
}
