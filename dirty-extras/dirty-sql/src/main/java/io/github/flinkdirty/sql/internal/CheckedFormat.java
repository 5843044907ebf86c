package io.github.flinkdirty.sql.internal;

import io.github.flinkdirty.failure.BadRecordException;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * A stock format whose decoders report every bad message as a {@link BadRecordException}.
 *
 * <p>It takes no projection, so whether a message is bad does not depend on the query.
 */
public final class CheckedFormat implements DecodingFormat<DeserializationSchema<RowData>> {

    private static final ConfigOption<Boolean> IGNORE_PARSE_ERRORS =
            ConfigOptions.key("ignore-parse-errors").booleanType().defaultValue(false);

    private final DecodingFormat<DeserializationSchema<RowData>> format;

    private CheckedFormat(DecodingFormat<DeserializationSchema<RowData>> format) {
        this.format = format;
    }

    /**
     * Finds a format and checks its options.
     *
     * @param options the format's own, without a prefix
     */
    public static CheckedFormat discover(
            DynamicTableFactory.Context context, String identifier, Map<String, String> options) {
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
        return new CheckedFormat(factory.createDecodingFormat(context, values));
    }

    @Override
    public DeserializationSchema<RowData> createRuntimeDecoder(
            DynamicTableSource.Context context, DataType physicalType) {
        return new CheckedSchema(
                format.createRuntimeDecoder(context, physicalType),
                NullCheck.of((RowType) physicalType.getLogicalType()));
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
