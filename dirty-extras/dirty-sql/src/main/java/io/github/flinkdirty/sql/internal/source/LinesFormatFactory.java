package io.github.flinkdirty.sql.internal.source;

import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.impl.StreamFormatAdapter;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.connector.file.table.factories.BulkReaderFormatFactory;
import org.apache.flink.connector.file.table.format.BulkDecodingFormat;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.DataType;

/**
 * Not API: the format with which the connector {@code dirty} has files read, as numbered lines.
 *
 * <p>A file is never split, because only a reader that starts at the top knows the header and the
 * line numbers.
 */
@Internal
public final class LinesFormatFactory implements BulkReaderFormatFactory {

    static final String IDENTIFIER = "dirty-lines";

    private static final ConfigOption<Boolean> SKIP_HEADER =
            ConfigOptions.key("skip-header").booleanType().defaultValue(false);

    private static final ConfigOption<Boolean> SKIP_COMMENTS =
            ConfigOptions.key("skip-comments").booleanType().defaultValue(false);

    /** The table options that ask for this behaviour. */
    static Map<String, String> options(boolean skipHeader, boolean skipComments) {
        return Map.of(
                IDENTIFIER + "." + SKIP_HEADER.key(), Boolean.toString(skipHeader),
                IDENTIFIER + "." + SKIP_COMMENTS.key(), Boolean.toString(skipComments));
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
        return Set.of(SKIP_HEADER, SKIP_COMMENTS);
    }

    @Override
    public BulkDecodingFormat<RowData> createDecodingFormat(
            DynamicTableFactory.Context tableContext, ReadableConfig options) {
        return new BulkDecodingFormat<>() {
            @Override
            public BulkFormat<RowData, FileSourceSplit> createRuntimeDecoder(
                    DynamicTableSource.Context context, DataType rowType) {
                return new StreamFormatAdapter<>(
                        new Lines(
                                options.get(SKIP_HEADER),
                                options.get(SKIP_COMMENTS),
                                context.createTypeInformation(rowType)));
            }

            @Override
            public ChangelogMode getChangelogMode() {
                return ChangelogMode.insertOnly();
            }
        };
    }

    private static final class Lines extends SimpleStreamFormat<RowData> {
        private static final long serialVersionUID = 1L;

        private final boolean skipHeader;
        private final boolean skipComments;
        private final TypeInformation<RowData> rowType;

        Lines(boolean skipHeader, boolean skipComments, TypeInformation<RowData> rowType) {
            this.skipHeader = skipHeader;
            this.skipComments = skipComments;
            this.rowType = rowType;
        }

        @Override
        public LineReader createReader(Configuration config, FSDataInputStream file) {
            return new LineReader(file, skipHeader, skipComments);
        }

        @Override
        public TypeInformation<RowData> getProducedType() {
            return rowType;
        }
    }
}
