package io.github.flinkdirty.sql.internal.source;

import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.sql.internal.CheckedFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;

/**
 * A raw source and the guarded operator that parses its messages.
 *
 * <p>Nothing is pushed down, as the raw source knows no columns. That also lets the planner share
 * one scan among all uses of the table in a job, so that each bad message is stored once.
 */
final class DirtyTableSource implements ScanTableSource, SupportsReadingMetadata {

    /** The Kafka connector's prefix for the metadata of a format. */
    private static final String FORMAT_METADATA = "value.";

    private final RawSource source;
    private final CheckedFormat format;
    private final DataType physicalType;
    private final DirtyData dirty;

    private List<String> metadataKeys = List.of();
    private DataType producedType;

    DirtyTableSource(
            RawSource source, CheckedFormat format, DataType physicalType, DirtyData dirty) {
        this.source = source;
        this.format = format;
        this.physicalType = physicalType;
        this.dirty = dirty;
        this.producedType = physicalType;
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return format.getChangelogMode();
    }

    /** The planner keeps this order: a row is its columns, the format's metadata, the source's. */
    @Override
    public Map<String, DataType> listReadableMetadata() {
        Map<String, DataType> metadata = new LinkedHashMap<>();
        format.listReadableMetadata()
                .forEach((key, type) -> metadata.put(FORMAT_METADATA + key, type));
        source.metadata().forEach(metadata::putIfAbsent);
        return metadata;
    }

    @Override
    public void applyReadableMetadata(List<String> keys, DataType producedType) {
        this.metadataKeys = List.copyOf(keys);
        this.producedType = producedType;
    }

    @Override
    public boolean supportsMetadataProjection() {
        return false;
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        List<String> formatKeys = new ArrayList<>();
        List<String> sourceKeys = new ArrayList<>();
        for (String key : metadataKeys) {
            if (key.startsWith(FORMAT_METADATA)) {
                formatKeys.add(key.substring(FORMAT_METADATA.length()));
            } else {
                sourceKeys.add(key);
            }
        }
        format.applyReadableMetadata(formatKeys);
        RawSource.Scan scan = source.scan(context, sourceKeys);
        ParseFunction parse =
                new ParseFunction(
                        format.createRuntimeDecoder(context, physicalType),
                        scan,
                        context.createTypeInformation(producedType));

        return new DataStreamScanProvider() {
            @Override
            public DataStream<RowData> produceDataStream(
                    ProviderContext providerContext, StreamExecutionEnvironment env) {
                DataStream<RowData> raw = scan.read(providerContext, env);
                DataStream<RowData> parsed = dirty.flatMap(raw, "parse", parse);
                // Any other parallelism would shuffle the messages, and a changelog out of order.
                parsed.getTransformation()
                        .setParallelism(
                                raw.getParallelism(),
                                raw.getTransformation().isParallelismConfigured());
                return parsed;
            }

            @Override
            public boolean isBounded() {
                return scan.isBounded();
            }

            @Override
            public Optional<Integer> getParallelism() {
                return scan.parallelism();
            }
        };
    }

    @Override
    public DynamicTableSource copy() {
        DirtyTableSource copy = new DirtyTableSource(source, format, physicalType, dirty);
        copy.applyReadableMetadata(metadataKeys, producedType);
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "dirty(" + source.summary() + ")";
    }
}
