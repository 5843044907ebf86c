package io.github.flinkdirty.sql.internal.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsPartitionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;

/**
 * A guarded table as the planner sees it.
 *
 * <p>No projection or filter is pushed down, so whether a message is bad does not depend on the
 * query. That also lets the planner share one scan among all uses of the table in a job, so that
 * each bad message is stored once.
 */
class DirtyTableSource implements ScanTableSource, SupportsReadingMetadata {

    final GuardedTable table;
    GuardedTable.PushedDown query;

    DirtyTableSource(GuardedTable table) {
        this.table = table;
        this.query = new GuardedTable.PushedDown(table.physicalType());
    }

    @Override
    public final ChangelogMode getChangelogMode() {
        return table.changes;
    }

    @Override
    public final Map<String, DataType> listReadableMetadata() {
        return table.metadata();
    }

    @Override
    public final void applyReadableMetadata(List<String> keys, DataType producedType) {
        query.metadataKeys = List.copyOf(keys);
        query.producedType = producedType;
    }

    @Override
    public final boolean supportsMetadataProjection() {
        return false;
    }

    @Override
    public final ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        return table.scan(context, query.copy());
    }

    @Override
    public final DynamicTableSource copy() {
        DirtyTableSource copy = ofSameKind();
        copy.query = query.copy();
        return copy;
    }

    @Override
    public final String asSummaryString() {
        return "dirty(" + table.source.summary() + ")";
    }

    DirtyTableSource ofSameKind() {
        return new DirtyTableSource(table);
    }

    /** Kafka, which makes watermarks for each partition. */
    static final class WithWatermarks extends DirtyTableSource
            implements SupportsWatermarkPushDown {

        WithWatermarks(GuardedTable table) {
            super(table);
        }

        @Override
        public void applyWatermark(WatermarkStrategy<RowData> watermarks) {
            query.watermarks = watermarks;
        }

        @Override
        DirtyTableSource ofSameKind() {
            return new WithWatermarks(table);
        }
    }

    /** Files in folders, of which only those are read that the query asks for. */
    static final class WithPartitions extends DirtyTableSource
            implements SupportsPartitionPushDown {

        WithPartitions(GuardedTable table) {
            super(table);
        }

        @Override
        public Optional<List<Map<String, String>>> listPartitions() {
            return table.source.partitions();
        }

        @Override
        public void applyPartitions(List<Map<String, String>> partitions) {
            query.partitions = partitions;
        }

        @Override
        DirtyTableSource ofSameKind() {
            return new WithPartitions(table);
        }
    }
}
