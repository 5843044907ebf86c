package io.github.flinkdirty.sql.internal.format;

import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.sql.internal.CheckedFormat;
import io.github.flinkdirty.sql.internal.TableOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * The format {@code dirty}, which guards the format that {@code dirty.format} names inside its
 * source. The connector keeps all its abilities, such as watermarks per partition. The guarantees
 * are the weaker ones of {@link DirtyData#wrap(DeserializationSchema)}.
 */
public final class DirtyFormatFactory implements DeserializationFormatFactory {

    private static final ConfigOption<String> FORMAT =
            ConfigOptions.key("format")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The format of the data, such as json.");

    /**
     * A connector accepts only the keys that its format has declared, before the format has seen
     * the table. So these groups are declared whole, and their keys are checked by their owners.
     */
    private static final List<String> OPTION_GROUPS =
            List.of(
                    "dirty-data",
                    "chunjun.dirty-data",
                    "json",
                    "csv",
                    "raw",
                    "avro",
                    "avro-confluent",
                    "protobuf",
                    "debezium-json",
                    "debezium-avro-confluent",
                    "canal-json",
                    "maxwell-json",
                    "ogg-json");

    @Override
    public String factoryIdentifier() {
        return "dirty";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(FORMAT);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return OPTION_GROUPS.stream()
                .map(group -> ConfigOptions.key(group).mapType().noDefaultValue())
                .collect(Collectors.toSet());
    }

    @Override
    public DecodingFormat<DeserializationSchema<RowData>> createDecodingFormat(
            DynamicTableFactory.Context context, ReadableConfig formatOptions) {
        FactoryUtil.validateFactoryOptions(requiredOptions(), Set.of(), formatOptions);
        String identifier = formatOptions.get(FORMAT);
        Map<String, String> options = formatOptions.toMap();

        Map<String, String> rest = TableOptions.without(TableOptions.DIRTY_DATA_PREFIXES, options);
        FactoryUtil.validateUnconsumedKeys(
                factoryIdentifier(),
                TableOptions.without(List.of(identifier + "."), rest).keySet(),
                Set.of(FORMAT.key()));

        return new GuardedFormat(
                CheckedFormat.discover(
                        context, identifier, TableOptions.under(identifier + ".", options)),
                TableOptions.dirtyData(context, options));
    }
}
