package io.github.flinkdirty.sql.internal.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ParallelismProvider;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;

/** The wrapped connector. Its rows are a message, for a file its line number, and then metadata. */
final class RawSource {

    private static final List<String> KAFKA_POSITION = List.of("topic", "partition", "offset");
    private static final String FILE_PATH = "file.path";

    private final ScanTableSource source;
    private final DataType physicalType;
    private final boolean readsFiles;
    private final String tableName;

    RawSource(ScanTableSource source, DataType physicalType, boolean readsFiles, String tableName) {
        this.source = source;
        this.physicalType = physicalType;
        this.readsFiles = readsFiles;
        this.tableName = tableName;
    }

    Map<String, DataType> metadata() {
        return source instanceof SupportsReadingMetadata
                ? ((SupportsReadingMetadata) source).listReadableMetadata()
                : Map.of();
    }

    String summary() {
        return source.asSummaryString();
    }

    /** Plans a scan that has the metadata which the table asks for, and that of the position. */
    Scan scan(ScanTableSource.ScanContext context, List<String> requestedKeys) {
        List<String> positionKeys = positionKeys();
        List<String> keys = new ArrayList<>();
        List<DataTypes.Field> fields = new ArrayList<>(DataType.getFields(physicalType));
        int firstKey = fields.size();
        metadata()
                .forEach(
                        (key, type) -> {
                            if (requestedKeys.contains(key) || positionKeys.contains(key)) {
                                keys.add(key);
                                fields.add(DataTypes.FIELD(key, type));
                            }
                        });
        DataType rowType = DataTypes.ROW(fields.toArray(new DataTypes.Field[0])).notNull();

        ScanTableSource copy = (ScanTableSource) source.copy();
        if (!keys.isEmpty()) {
            ((SupportsReadingMetadata) copy).applyReadableMetadata(keys, rowType);
        }
        ToIntFunction<String> column = key -> firstKey + keys.indexOf(key);
        return new Scan(
                copy.getScanRuntimeProvider(context),
                context.createTypeInformation(rowType),
                position(positionKeys.stream().mapToInt(column).toArray()),
                requestedKeys.stream().mapToInt(column).toArray());
    }

    private List<String> positionKeys() {
        if (readsFiles) {
            return List.of(FILE_PATH);
        }
        return metadata().keySet().containsAll(KAFKA_POSITION) ? KAFKA_POSITION : List.of();
    }

    private Position position(int[] columns) {
        if (readsFiles) {
            return Position.inFile(columns[0]);
        }
        return columns.length > 0
                ? Position.inTopic(columns[0], columns[1], columns[2])
                : Position.unknown();
    }

    /** One use of the table in a query. */
    final class Scan {
        final Position position;

        /** Where the requested metadata is in a raw row. */
        final int[] metadataColumns;

        private final ScanTableSource.ScanRuntimeProvider provider;
        private final TypeInformation<RowData> rowType;

        private Scan(
                ScanTableSource.ScanRuntimeProvider provider,
                TypeInformation<RowData> rowType,
                Position position,
                int[] metadataColumns) {
            if (!(provider instanceof SourceProvider
                    || provider instanceof DataStreamScanProvider)) {
                throw new ValidationException(
                        "The connector 'dirty' cannot wrap "
                                + summary()
                                + ", which is built on a legacy source interface.");
            }
            this.provider = provider;
            this.rowType = rowType;
            this.position = position;
            this.metadataColumns = metadataColumns;
        }

        int maxMessageBytes() {
            return readsFiles ? LineReader.MAX_LINE_BYTES : Integer.MAX_VALUE;
        }

        boolean isBounded() {
            return provider.isBounded();
        }

        Optional<Integer> parallelism() {
            return ((ParallelismProvider) provider).getParallelism();
        }

        DataStream<RowData> read(ProviderContext context, StreamExecutionEnvironment env) {
            DataStream<RowData> rows;
            if (provider instanceof SourceProvider) {
                rows =
                        env.fromSource(
                                ((SourceProvider) provider).createSource(),
                                WatermarkStrategy.noWatermarks(),
                                tableName,
                                rowType);
                context.generateUid("raw-source").ifPresent(rows.getTransformation()::setUid);
            } else {
                rows = ((DataStreamScanProvider) provider).produceDataStream(context, env);
            }
            parallelism().ifPresent(rows.getTransformation()::setParallelism);
            return rows;
        }
    }
}
