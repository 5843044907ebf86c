package io.github.flinkdirty.sql.internal.source;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.sql.internal.TableOptions;
import io.github.flinkdirty.sql.internal.check.CheckedFormat;
import io.github.flinkdirty.sql.internal.file.FileLayout;
import io.github.flinkdirty.sql.internal.file.LinesFormatFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;

/** Takes a table of the connector {@code dirty} apart: into its connector and its formats. */
final class WrappedTable {

    static final ConfigOption<String> CONNECTOR =
            ConfigOptions.key("dirty.connector")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The connector that reads the table: kafka, upsert-kafka or"
                                    + " filesystem.");

    static final ConfigOption<Boolean> SKIP_HEADER =
            ConfigOptions.key("dirty.skip-header")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription("Skip the first record of each file.");

    static final ConfigOption<Boolean> STRICT = CheckedFormat.strictOption("dirty.strict");

    static final ConfigOption<Boolean> WATERMARK_PUSH_DOWN =
            ConfigOptions.key("dirty.watermark-push-down")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription(
                            "Make watermarks inside the Kafka source, for each partition. Turn it"
                                    + " off only to restore a savepoint of format version 1.");

    private static final String OWN_PREFIX = "dirty.";

    private final DynamicTableFactory.Context context;
    private final ReadableConfig own;
    private final String connector;

    /** As they would be without the wrapper. */
    private final Map<String, String> options;

    WrappedTable(Factory factory, DynamicTableFactory.Context context) {
        Map<String, String> all = context.getCatalogTable().getOptions();
        Map<String, String> ownOptions = new HashMap<>(all);
        ownOptions.keySet().removeIf(key -> !key.startsWith(OWN_PREFIX));
        FactoryUtil.FactoryHelper<Factory> helper =
                new FactoryUtil.FactoryHelper<>(factory, ownOptions);
        helper.validate();

        this.context = context;
        this.own = helper.getOptions();
        this.connector = own.get(CONNECTOR);
        this.options = TableOptions.without(TableOptions.DIRTY_DATA_PREFIXES, all);
        options.keySet().removeAll(ownOptions.keySet());
        options.put(FactoryUtil.CONNECTOR.key(), connector);
    }

    /** Refuses, with the reason, a table that cannot be read one message at a time. */
    DynamicTableSource source() {
        requireReadable();
        CheckedFormat value = format(valueFormatKey());
        CheckedFormat key = options.containsKey("key.format") ? format("key.format") : null;
        // Kafka's own source checks keys and formats against each other, which the raw one cannot.
        ChangelogMode changes =
                readsKafka() ? scan(asDeclared()).getChangelogMode() : value.getChangelogMode();

        Columns columns = new Columns(context, options, readsFiles());
        GuardedTable table =
                new GuardedTable(
                        rawSource(columns),
                        changes,
                        value,
                        key,
                        columns,
                        TableOptions.dirtyData(context, context.getCatalogTable().getOptions())
                                .getConfig());
        if (pushesWatermarksDown()) {
            return new DirtyTableSource.WithWatermarks(table);
        }
        return readsFiles() && context.getCatalogTable().isPartitioned()
                ? new DirtyTableSource.WithPartitions(table)
                : new DirtyTableSource(table);
    }

    DynamicTableSink sink() {
        return discover(DynamicTableSinkFactory.class).createDynamicTableSink(asDeclared());
    }

    private void requireReadable() {
        refuseIf(
                !options.containsKey(valueFormatKey()),
                "The connector 'dirty' wraps a connector that takes a format, but the table has no"
                        + " option 'format'.");
        if (readsFiles()) {
            FileLayout.requireRecords(formatName(valueFormatKey()));
        }
        refuseIf(
                options.containsKey("key.format") && !readsKafka(),
                "'key.format' needs 'dirty.connector' = 'kafka' or 'upsert-kafka'. Keep the"
                        + " connector, and set 'value.format' = 'dirty'.");
        refuseIf(
                !TableOptions.under("scan.watermark.", options).isEmpty()
                        && !pushesWatermarksDown(),
                "'scan.watermark.*' needs watermarks that are made inside a Kafka source. For"
                        + " idleness, SET 'table.exec.source.idle-timeout'.");
        refuseIf(
                own.get(SKIP_HEADER) && !readsFiles(),
                "'dirty.skip-header' needs 'dirty.connector' = 'filesystem'.");
    }

    /** The table with columns of bytes in place of its own, and every other option kept. */
    private RawSource rawSource(Columns columns) {
        String format = valueFormatKey();
        Map<String, String> raw = TableOptions.without(List.of(formatPrefix(format)), options);
        List<Column> fields = new ArrayList<>();
        fields.add(Column.physical(RawRows.VALUE, DataTypes.BYTES()));
        String name = context.getObjectIdentifier().getObjectName();

        if (readsFiles()) {
            fields.add(Column.physical(RawRows.LINE, DataTypes.BIGINT()));
            fields.addAll(columns.ofFolders());
            raw.put(format, LinesFormatFactory.IDENTIFIER);
            FileLayout layout =
                    new FileLayout(
                            name,
                            DataType.getFieldNames(columns.valueType()),
                            formatName(format),
                            TableOptions.under(formatPrefix(format), options),
                            own.get(SKIP_HEADER));
            ResolvedSchema schema = ResolvedSchema.of(fields);
            return new RawSource(
                    scan(new ChangedContext.OfFiles(context, schema, raw, layout)),
                    schema,
                    name,
                    layout,
                    false);
        }

        raw.put(format, "raw");
        UniqueConstraint key = null;
        raw.keySet().removeIf(option -> option.matches("key\\..*|value.fields-include"));
        if (columns.upsert) {
            raw.put("key.format", "raw");
            raw.put("value.fields-include", "EXCEPT_KEY");
            fields.add(Column.physical("$key", DataTypes.BYTES()));
            key = UniqueConstraint.primaryKey("key", List.of("$key"));
        }
        ResolvedSchema schema = new ResolvedSchema(fields, List.of(), key);
        return new RawSource(
                scan(new ChangedContext(context, schema, raw)), schema, name, null, readsKafka());
    }

    private ScanTableSource scan(DynamicTableFactory.Context table) {
        DynamicTableSource source =
                discover(DynamicTableSourceFactory.class).createDynamicTableSource(table);
        refuseIf(
                !(source instanceof ScanTableSource),
                "The connector '" + connector + "' cannot scan a table.");
        return (ScanTableSource) source;
    }

    private ChangedContext asDeclared() {
        return new ChangedContext(context, context.getCatalogTable().getResolvedSchema(), options);
    }

    private CheckedFormat format(String option) {
        return CheckedFormat.discover(
                context,
                formatName(option),
                TableOptions.under(formatPrefix(option), options),
                own.get(STRICT));
    }

    private <F extends Factory> F discover(Class<F> kind) {
        return FactoryUtil.discoverFactory(context.getClassLoader(), kind, connector);
    }

    private boolean readsFiles() {
        return connector.equals("filesystem");
    }

    private boolean readsKafka() {
        return connector.equals("kafka") || connector.equals("upsert-kafka");
    }

    private boolean pushesWatermarksDown() {
        return readsKafka() && own.get(WATERMARK_PUSH_DOWN);
    }

    private String valueFormatKey() {
        return options.containsKey("value.format") ? "value.format" : "format";
    }

    private String formatName(String option) {
        return requireNonNull(options.get(option));
    }

    private String formatPrefix(String option) {
        return FactoryUtil.getFormatPrefix(
                ConfigOptions.key(option).stringType().noDefaultValue(), formatName(option));
    }

    private static void refuseIf(boolean unsupported, String reason) {
        if (unsupported) {
            throw new ValidationException(reason);
        }
    }
}
