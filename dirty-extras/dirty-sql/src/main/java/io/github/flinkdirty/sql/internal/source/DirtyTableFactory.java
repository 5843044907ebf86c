package io.github.flinkdirty.sql.internal.source;

import io.github.flinkdirty.sql.internal.RefusedTable;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/**
 * The connector {@code dirty}. The connector that {@code dirty.connector} names reads the table as
 * bytes, the table's formats parse them, and a guard keeps the bad messages.
 *
 * <p>Writing to such a table is left to the wrapped connector, unguarded.
 */
@Internal
public final class DirtyTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {

    @Override
    public String factoryIdentifier() {
        return "dirty";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(WrappedTable.CONNECTOR);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of(
                WrappedTable.SKIP_HEADER, WrappedTable.STRICT, WrappedTable.WATERMARK_PUSH_DOWN);
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        try {
            return new WrappedTable(this, context).source();
        } catch (RuntimeException e) {
            return new RefusedTable(context, e);
        }
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        try {
            return new WrappedTable(this, context).sink();
        } catch (RuntimeException e) {
            return new RefusedTable(context, e);
        }
    }
}
