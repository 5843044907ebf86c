package io.github.flinkdirty.sql.internal.source;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.sql.internal.CheckedFormat;
import io.github.flinkdirty.sql.internal.TableOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.types.RowKind;

/** Takes a table of the connector {@code dirty} apart: into its connector and its format. */
final class WrappedTable {

    static final ConfigOption<String> CONNECTOR =
            ConfigOptions.key("dirty.connector")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The connector that reads the table: kafka or filesystem.");

    static final ConfigOption<Boolean> SKIP_HEADER =
            ConfigOptions.key("dirty.skip-header")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription("Skip the first line of each file.");

    private static final String OWN_PREFIX = "dirty.";
    private static final Set<String> BULK_FORMATS = Set.of("parquet", "orc", "avro");

    private static final ConfigOption<Boolean> CSV_COMMENTS =
            ConfigOptions.key("csv.allow-comments").booleanType().defaultValue(false);

    private final DynamicTableFactory.Context context;
    private final String connector;
    private final boolean skipHeader;

    /** As they would be without the wrapper. */
    private final Map<String, String> options;

    WrappedTable(Factory factory, DynamicTableFactory.Context context) {
        Map<String, String> all = context.getCatalogTable().getOptions();
        Map<String, String> own = new HashMap<>(all);
        own.keySet().removeIf(key -> !key.startsWith(OWN_PREFIX));
        FactoryUtil.FactoryHelper<Factory> helper = new FactoryUtil.FactoryHelper<>(factory, own);
        helper.validate();

        this.context = context;
        this.connector = helper.getOptions().get(CONNECTOR);
        this.skipHeader = helper.getOptions().get(SKIP_HEADER);
        this.options = TableOptions.without(TableOptions.DIRTY_DATA_PREFIXES, all);
        options.keySet().removeAll(own.keySet());
        options.put(FactoryUtil.CONNECTOR.key(), connector);
    }

    /** Refuses, with the reason, a table that cannot be read one message at a time. */
    void requireReadable() {
        refuseIf(
                !options.containsKey(formatKey()),
                "The connector 'dirty' wraps a connector that takes a format, but the table has no"
                        + " option 'format'.");
        refuseIf(
                context.getCatalogTable().isPartitioned(),
                "Partitioned tables are not supported: their rows take values from folder names,"
                        + " which the format does not see.");
        refuseIf(
                readsFiles() && BULK_FORMATS.contains(formatName()),
                "The bulk format '"
                        + formatName()
                        + "' is not supported: its files cannot be read"
                        + " a line at a time, so a bad row cannot be set aside.");
        refuseIf(
                options.containsKey("key.format"),
                "'key.format' is not supported: the connector 'dirty' parses only the value of a"
                        + " message. Keep the connector, and set 'value.format' = 'dirty'.");
        refuseIf(
                !TableOptions.under("scan.watermark.", options).isEmpty(),
                "'scan.watermark.*' is not supported: watermarks are made after parsing, outside"
                        + " the source. Keep the connector and set 'format' = 'dirty', or, for"
                        + " idleness, SET 'table.exec.source.idle-timeout'.");
        refuseIf(
                skipHeader && !readsFiles(),
                "'dirty.skip-header' needs 'dirty.connector' = 'filesystem'.");
    }

    CheckedFormat format() {
        return CheckedFormat.discover(
                context, formatName(), TableOptions.under(formatPrefix(), options));
    }

    /** The table with one column of bytes in place of its own, and every other option kept. */
    RawSource rawSource(ChangelogMode changes) {
        // The wrapped connector would check this, but it does not get to see the key.
        refuseIf(
                connector.equals("kafka")
                        && context.getPrimaryKeyIndexes().length > 0
                        && changes.containsOnly(RowKind.INSERT),
                "A Kafka table with the format '"
                        + formatName()
                        + "' cannot have a PRIMARY KEY:"
                        + " nothing makes its rows unique.");

        Map<String, String> raw = TableOptions.without(List.of(formatPrefix()), options);
        List<Column> columns = new ArrayList<>();
        columns.add(Column.physical("$bytes", DataTypes.BYTES()));
        if (readsFiles()) {
            columns.add(Column.physical("$line", DataTypes.BIGINT()));
            raw.put(formatKey(), LinesFormatFactory.IDENTIFIER);
            raw.putAll(
                    LinesFormatFactory.options(
                            skipHeader, Configuration.fromMap(options).get(CSV_COMMENTS)));
        } else {
            raw.put(formatKey(), "raw");
        }

        ResolvedSchema schema = ResolvedSchema.of(columns);
        DynamicTableSource source =
                discover(DynamicTableSourceFactory.class)
                        .createDynamicTableSource(new ChangedContext(context, schema, raw));
        refuseIf(
                !(source instanceof ScanTableSource),
                "The connector '" + connector + "' cannot scan a table.");
        return new RawSource(
                (ScanTableSource) source,
                schema.toPhysicalRowDataType(),
                readsFiles(),
                context.getObjectIdentifier().getObjectName());
    }

    DynamicTableSink sink() {
        ResolvedSchema schema = context.getCatalogTable().getResolvedSchema();
        return discover(DynamicTableSinkFactory.class)
                .createDynamicTableSink(new ChangedContext(context, schema, options));
    }

    private <F extends Factory> F discover(Class<F> kind) {
        return FactoryUtil.discoverFactory(context.getClassLoader(), kind, connector);
    }

    private boolean readsFiles() {
        return connector.equals("filesystem");
    }

    private String formatKey() {
        return options.containsKey("value.format") ? "value.format" : "format";
    }

    private String formatName() {
        return requireNonNull(options.get(formatKey()));
    }

    private String formatPrefix() {
        return FactoryUtil.getFormatPrefix(
                ConfigOptions.key(formatKey()).stringType().noDefaultValue(), formatName());
    }

    private static void refuseIf(boolean unsupported, String reason) {
        if (unsupported) {
            throw new ValidationException(reason);
        }
    }
}
