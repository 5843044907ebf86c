package io.github.flinkdirty.sql.internal.file;

import java.io.IOException;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.impl.StreamFormatAdapter;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.apache.flink.connector.file.table.factories.BulkReaderFormatFactory;
import org.apache.flink.connector.file.table.format.BulkDecodingFormat;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.DataType;

/** Not API: the format with which the connector {@code dirty} has files read, as records. */
@Internal
public final class LinesFormatFactory implements BulkReaderFormatFactory {

    public static final String IDENTIFIER = "dirty-lines";

    /** The context that the connector {@code dirty} gives Flink's, which passes it on to here. */
    public interface FileContext extends DynamicTableFactory.Context {
        FileLayout layout();
    }

    @Override
    public String factoryIdentifier() {
        return IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public BulkDecodingFormat<RowData> createDecodingFormat(
            DynamicTableFactory.Context table, ReadableConfig options) {
        if (!(table instanceof FileContext)) {
            throw new ValidationException(
                    "The format '" + IDENTIFIER + "' is only for use by the connector 'dirty'.");
        }
        FileLayout layout = ((FileContext) table).layout();
        return new BulkDecodingFormat<>() {
            @Override
            public BulkFormat<RowData, FileSourceSplit> createRuntimeDecoder(
                    DynamicTableSource.Context context, DataType rowType) {
                return new StreamFormatAdapter<>(
                        new Records(layout, context.createTypeInformation(rowType)));
            }

            @Override
            public ChangelogMode getChangelogMode() {
                return ChangelogMode.insertOnly();
            }
        };
    }

    /** A file is never split: only a reader that starts at the top knows where a record does. */
    private static final class Records extends SimpleStreamFormat<RowData> {
        private static final long serialVersionUID = 1L;

        private final FileLayout layout;
        private final TypeInformation<RowData> rowType;

        Records(FileLayout layout, TypeInformation<RowData> rowType) {
            this.layout = layout;
            this.rowType = rowType;
        }

        @Override
        public StreamFormat.Reader<RowData> createReader(
                Configuration config, FSDataInputStream file) throws IOException {
            return layout.open(file);
        }

        @Override
        public TypeInformation<RowData> getProducedType() {
            return rowType;
        }
    }
}
