package io.github.flinkdirty.sql.internal.jdbc;

import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.jdbc.IsolatingJdbcSink;
import java.util.stream.IntStream;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** Appends rows or, if the table has a primary key, upserts and deletes them in their order. */
final class DirtyJdbcTableSink implements DynamicTableSink {

    private final ReadableConfig options;
    private final DataType rowType;
    private final int[] keyColumns;
    private final DirtyData dirty;
    private final RowBinder wholeRow;
    private final RowBinder key;

    DirtyJdbcTableSink(
            ReadableConfig options, DataType rowType, int[] keyColumns, DirtyData dirty) {
        this.options = options;
        this.rowType = rowType;
        this.keyColumns = keyColumns;
        this.dirty = dirty;
        RowType columns = (RowType) rowType.getLogicalType();
        this.wholeRow =
                new RowBinder(columns, IntStream.range(0, columns.getFieldCount()).toArray());
        this.key = new RowBinder(columns, keyColumns);
    }

    /** Without the old image of an update, a rejected update leaves the row as it was. */
    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        return keyColumns.length == 0 || requested.containsOnly(RowKind.INSERT)
                ? ChangelogMode.insertOnly()
                : ChangelogMode.newBuilder()
                        .addContainedKind(RowKind.INSERT)
                        .addContainedKind(RowKind.UPDATE_AFTER)
                        .addContainedKind(RowKind.DELETE)
                        .build();
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        IsolatingJdbcSink.Builder<RowData> sink =
                IsolatingJdbcSink.<RowData>builder(dirty, options.get(JdbcOptions.URL))
                        .batchSize(Math.max(1, options.get(JdbcOptions.FLUSH_MAX_ROWS)))
                        .flushInterval(options.get(JdbcOptions.FLUSH_INTERVAL))
                        .recordType(context.createTypeInformation(rowType));
        options.getOptional(JdbcOptions.USERNAME)
                .ifPresent(
                        user ->
                                sink.credentials(
                                        user,
                                        options.getOptional(JdbcOptions.PASSWORD).orElse("")));

        MysqlStatements sql =
                new MysqlStatements(
                        options.get(JdbcOptions.TABLE_NAME),
                        DataType.getFieldNames(rowType),
                        keyColumns);
        if (keyColumns.length == 0) {
            sink.statement(sql.insert(), wholeRow);
        } else {
            sink.statementIf(DirtyJdbcTableSink::removesRow, sql.delete(), key)
                    .statement(sql.upsert(), wholeRow);
        }
        return SinkV2Provider.of(
                sink.build(), options.getOptional(FactoryUtil.SINK_PARALLELISM).orElse(null));
    }

    @Override
    public DynamicTableSink copy() {
        return new DirtyJdbcTableSink(options, rowType, keyColumns, dirty);
    }

    @Override
    public String asSummaryString() {
        return "dirty-jdbc";
    }

    private static boolean removesRow(RowData row) {
        return row.getRowKind() == RowKind.DELETE || row.getRowKind() == RowKind.UPDATE_BEFORE;
    }
}
