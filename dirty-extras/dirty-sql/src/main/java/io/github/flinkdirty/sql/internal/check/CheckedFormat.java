package io.github.flinkdirty.sql.internal.check;

import io.github.flinkdirty.failure.BadRecordException;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * A stock format whose decoders report every bad message as a {@link BadRecordException}.
 *
 * <p>It takes no projection, so whether a message is bad does not depend on the query.
 */
@Internal
public final class CheckedFormat implements DecodingFormat<DeserializationSchema<RowData>> {

    private static final ConfigOption<Boolean> IGNORE_PARSE_ERRORS =
            ConfigOptions.key("ignore-parse-errors").booleanType().defaultValue(false);

    private final DecodingFormat<DeserializationSchema<RowData>> format;
    private final CheckedSchema.Rules rules;

    private CheckedFormat(
            DecodingFormat<DeserializationSchema<RowData>> format, CheckedSchema.Rules rules) {
        this.format = format;
        this.rules = rules;
    }

    /** The connector and the format both have it as {@code dirty.strict}. */
    public static ConfigOption<Boolean> strictOption(String key) {
        return ConfigOptions.key(key)
                .booleanType()
                .defaultValue(false)
                .withDescription("A value that the format would change silently is dirty.");
    }

    /**
     * Finds a format and checks its options.
     *
     * @param options the format's own, without a prefix
     */
    public static CheckedFormat discover(
            DynamicTableFactory.Context context,
            String identifier,
            Map<String, String> options,
            boolean strict) {
        if (identifier.equals("dirty")) {
            throw new ValidationException(
                    "The format 'dirty' cannot be guarded again. Name the format of the data, such"
                            + " as 'json'.");
        }
        DeserializationFormatFactory factory =
                FactoryUtil.discoverFactory(
                        context.getClassLoader(), DeserializationFormatFactory.class, identifier);
        Configuration values = Configuration.fromMap(options);
        new FactoryUtil.FactoryHelper<>(factory, options).validate();
        if (values.get(IGNORE_PARSE_ERRORS)) {
            throw new ValidationException(
                    String.format(
                            "Remove '%s.%s': with it the format drops bad rows and turns bad fields"
                                    + " into NULL, so they could not be kept as dirty data.",
                            identifier, IGNORE_PARSE_ERRORS.key()));
        }
        List<String> key =
                context.getCatalogTable()
                        .getResolvedSchema()
                        .getPrimaryKey()
                        .map(UniqueConstraint::getColumns)
                        .orElse(List.of());
        boolean utf8 = options.getOrDefault("charset", "UTF-8").matches("(?i)utf-?8");
        return new CheckedFormat(
                factory.createDecodingFormat(context, values),
                new CheckedSchema.Rules(identifier, key, strict, utf8));
    }

    /** Says of a decoder's exception that it is about the key of a message. */
    public static BadRecordException inKey(BadRecordException error, @Nullable Object message) {
        return new BadRecordException(
                "The key is bad. " + error.getMessage(),
                error.getField().orElse(null),
                error.getCause(),
                message);
    }

    @Override
    public DeserializationSchema<RowData> createRuntimeDecoder(
            DynamicTableSource.Context context, DataType physicalType) {
        return new CheckedSchema(
                format.createRuntimeDecoder(context, physicalType),
                (RowType) physicalType.getLogicalType(),
                rules);
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        return format.listReadableMetadata();
    }

    @Override
    public void applyReadableMetadata(List<String> keys) {
        // A format without metadata throws even for an empty list.
        if (!format.listReadableMetadata().isEmpty()) {
            format.applyReadableMetadata(keys);
        }
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return format.getChangelogMode();
    }
}
