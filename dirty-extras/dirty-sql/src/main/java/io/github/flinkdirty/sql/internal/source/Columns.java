package io.github.flinkdirty.sql.internal.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.WatermarkSpec;
import org.apache.flink.table.connector.Projection;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.DataType;

/**
 * Which of a table's physical columns come from a message's value, from its key, and from the names
 * of folders. The rules are those of the wrapped connectors, which have checked the options.
 */
final class Columns {

    private static final ConfigOption<List<String>> KEY_FIELDS =
            ConfigOptions.key("key.fields").stringType().asList().defaultValues();

    /** Indexes among the physical columns. */
    final int[] ofValue;

    final int[] ofKey;
    final int[] ofFolder;

    /** Whether a message without a value deletes its key. */
    final boolean upsert;

    private final Optional<WatermarkSpec> watermark;
    private final DataType physical;
    private final String keyPrefix;

    Columns(DynamicTableFactory.Context context, Map<String, String> options, boolean readsFiles) {
        ResolvedCatalogTable table = context.getCatalogTable();
        ResolvedSchema schema = table.getResolvedSchema();
        boolean batch =
                context.getConfiguration().get(ExecutionOptions.RUNTIME_MODE)
                        == RuntimeExecutionMode.BATCH;
        this.watermark = schema.getWatermarkSpecs().stream().filter(any -> !batch).findFirst();
        this.physical = schema.toPhysicalRowDataType();
        this.keyPrefix = options.getOrDefault("key.fields-prefix", "");

        this.upsert = "upsert-kafka".equals(options.get("connector"));
        List<String> names = DataType.getFieldNames(physical);
        List<String> key =
                upsert
                        ? schema.getPrimaryKey().orElseThrow().getColumns()
                        : Configuration.fromMap(options).get(KEY_FIELDS);
        List<String> folders = readsFiles ? table.getPartitionKeys() : List.of();
        boolean exceptKey = "EXCEPT_KEY".equalsIgnoreCase(options.get("value.fields-include"));

        this.ofKey = key.stream().mapToInt(names::indexOf).toArray();
        this.ofFolder = folders.stream().mapToInt(names::indexOf).toArray();
        this.ofValue =
                names.stream()
                        .filter(name -> !folders.contains(name))
                        .filter(name -> !exceptKey || !key.contains(name))
                        .mapToInt(names::indexOf)
                        .toArray();
    }

    DataType physicalType() {
        return physical;
    }

    DataType valueType() {
        return Projection.of(ofValue).project(physical);
    }

    DataType keyType() {
        return DataTypes.ROW(
                        DataType.getFields(Projection.of(ofKey).project(physical)).stream()
                                .map(
                                        field ->
                                                DataTypes.FIELD(
                                                        field.getName()
                                                                .substring(keyPrefix.length()),
                                                        field.getDataType()))
                                .toArray(DataTypes.Field[]::new))
                .notNull();
    }

    List<Column> ofFolders() {
        return DataType.getFields(Projection.of(ofFolder).project(physical)).stream()
                .map(field -> Column.physical(field.getName(), field.getDataType()))
                .collect(Collectors.toList());
    }

    /** The column that watermarks are made of. A batch job makes none. */
    Optional<String> rowtime() {
        return watermark.map(WatermarkSpec::getRowtimeAttribute);
    }

    /** Whether the watermark is NULL only if the rowtime is, as with {@code ts - INTERVAL ...}. */
    boolean watermarkFollowsRowtime() {
        WatermarkSpec spec = watermark.orElseThrow();
        return spec.getWatermarkExpression()
                .asSummaryString()
                .replace("`", "")
                .matches(Pattern.quote(spec.getRowtimeAttribute()) + "( [-+] INTERVAL [^,]*)?");
    }
}
