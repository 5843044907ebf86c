package io.github.flinkdirty.sql.internal.format;

import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.sql.internal.TableOptions;
import io.github.flinkdirty.sql.internal.check.CheckedFormat;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.SerializationFormatFactory;

/**
 * The format {@code dirty}, which guards the format that {@code dirty.format} names inside its
 * source, for connectors that the connector {@code dirty} cannot wrap. The guarantees are the
 * weaker ones of {@link DirtyData#wrap(DeserializationSchema)}. Writing is left to the inner
 * format.
 */
@Internal
public final class DirtyFormatFactory
        implements DeserializationFormatFactory, SerializationFormatFactory {

    static final ConfigOption<String> FORMAT =
            ConfigOptions.key("format")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The format of the data, such as json.");

    private static final ConfigOption<Boolean> STRICT = CheckedFormat.strictOption("strict");

    /** The tables whose key has been asked for, and whose value comes next. */
    private static final Map<DynamicTableFactory.Context, KeyAndValue> AWAITING_VALUE =
            Collections.synchronizedMap(new WeakHashMap<>());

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
        Set<ConfigOption<?>> options = new HashSet<>(Set.of(STRICT));
        OPTION_GROUPS.forEach(
                group -> options.add(ConfigOptions.key(group).mapType().noDefaultValue()));
        return options;
    }

    @Override
    public DecodingFormat<DeserializationSchema<RowData>> createDecodingFormat(
            DynamicTableFactory.Context context, ReadableConfig formatOptions) {
        Map<String, String> inner = innerOptions(formatOptions);
        CheckedFormat format =
                CheckedFormat.discover(
                        context, formatOptions.get(FORMAT), inner, formatOptions.get(STRICT));
        DirtyData dirty = TableOptions.dirtyData(context, formatOptions.toMap());

        Map<String, String> table = context.getCatalogTable().getOptions();
        String connector = table.getOrDefault("connector", "");
        if (!connector.matches("(upsert-)?kafka")
                || !factoryIdentifier().equals(table.get("key.format"))
                || !factoryIdentifier()
                        .equals(table.getOrDefault("value.format", table.get("format")))) {
            return new GuardedFormat(format, dirty::wrap);
        }
        // Nothing else tells a format which part it is for: Kafka's connectors ask for the key
        // first.
        KeyAndValue begun = AWAITING_VALUE.remove(context);
        if (begun != null) {
            return new GuardedFormat(format, schema -> begun.ofValue(schema, dirty));
        }
        KeyAndValue pair = new KeyAndValue(connector.startsWith("upsert"));
        AWAITING_VALUE.put(context, pair);
        return new GuardedFormat(format, pair::ofKey);
    }

    @Override
    public EncodingFormat<SerializationSchema<RowData>> createEncodingFormat(
            DynamicTableFactory.Context context, ReadableConfig formatOptions) {
        Map<String, String> inner = innerOptions(formatOptions);
        SerializationFormatFactory factory =
                FactoryUtil.discoverFactory(
                        context.getClassLoader(),
                        SerializationFormatFactory.class,
                        formatOptions.get(FORMAT));
        new FactoryUtil.FactoryHelper<>(factory, inner).validate();
        return factory.createEncodingFormat(context, Configuration.fromMap(inner));
    }

    /** Those of the inner format, without their prefix. Refuses any that nobody would read. */
    Map<String, String> innerOptions(ReadableConfig formatOptions) {
        FactoryUtil.validateFactoryOptions(requiredOptions(), Set.of(STRICT), formatOptions);
        String prefix = formatOptions.get(FORMAT) + ".";
        Map<String, String> options = formatOptions.toMap();
        Map<String, String> rest = TableOptions.without(TableOptions.DIRTY_DATA_PREFIXES, options);
        FactoryUtil.validateUnconsumedKeys(
                factoryIdentifier(),
                TableOptions.without(List.of(prefix), rest).keySet(),
                Set.of(FORMAT.key(), STRICT.key()));
        return TableOptions.under(prefix, options);
    }
}
