package io.github.flinkdirty.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.testing.Oracle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.generic.GenericDatumReader;
import org.apache.flink.avro.shaded.org.apache.avro.io.BinaryDecoder;
import org.apache.flink.avro.shaded.org.apache.avro.io.DecoderFactory;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.json.JsonReadFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.MappingIterator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvParser;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.table.runtime.connector.sink.SinkRuntimeProviderContext;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.table.types.DataType;

/** One of Flink's formats: good messages in it, and a judge of changed ones that is not ours. */
final class StockFormat implements AutoCloseable {

    static final List<String> NAMES =
            List.of(
                    "json",
                    "csv",
                    "avro",
                    "avro-confluent",
                    "protobuf",
                    "debezium-json",
                    "canal-json",
                    "maxwell-json",
                    "ogg-json");

    /** Some fields of {@code google.protobuf.Field}, so that Protobuf needs no generated class. */
    static final String COLUMNS = "`number` INT, name STRING, packed BOOLEAN";

    static final DataType TYPE =
            DataTypes.ROW(
                            DataTypes.FIELD("number", DataTypes.INT()),
                            DataTypes.FIELD("name", DataTypes.STRING()),
                            DataTypes.FIELD("packed", DataTypes.BOOLEAN()))
                    .notNull();

    private static final Schema AVRO = AvroSchemaConverter.convertToSchema(TYPE.getLogicalType());
    private static final List<String> TEXTS =
            List.of(
                    "a",
                    "two words",
                    "é漢😀",
                    "say \"hi\"",
                    "1,2",
                    "line\nbreak",
                    "{\"number\":9}",
                    "HTTP 503 Service Unavailable",
                    "connection closed: timeout");

    final String name;
    final Registry registry;
    private final Map<String, String> options = new HashMap<>();
    private final SerializationSchema<RowData> encoder;
    private DeserializationSchema<RowData> stateless;

    StockFormat(String name) throws Exception {
        this.name = name;
        this.registry = name.equals("avro-confluent") ? new Registry(AVRO.toString()) : null;
        if (registry != null) {
            options.put("url", registry.url());
        } else if (name.equals("protobuf")) {
            options.put("message-class-name", "com.google.protobuf.Field");
        }
        String plain = name.endsWith("json") ? "json" : name.replace("-confluent", "");
        this.encoder =
                discover(SerializationFormatFactory.class, plain)
                        .createEncodingFormat(null, Configuration.fromMap(options))
                        .createRuntimeEncoder(new SinkRuntimeProviderContext(false, null), TYPE);
        encoder.open(null);
    }

    /** The format's table options, each with the prefix. */
    String options(String prefix) {
        StringBuilder all = new StringBuilder("'%sformat' = '%s'".formatted(prefix, name));
        options.forEach(
                (key, value) ->
                        all.append(", '%s%s.%s' = '%s'".formatted(prefix, name, key, value)));
        return all.toString();
    }

    /** A new one, not yet opened. */
    DeserializationSchema<RowData> schema() {
        return schema(name);
    }

    byte[] good(Random random) {
        return name.endsWith("-json")
                ? change(random.nextInt(3), row(random), row(random))
                : frame(row(random));
    }

    /** A message that inserts this row. */
    byte[] insert(int number, String text) {
        byte[] row =
                encoder.serialize(GenericRowData.of(number, StringData.fromString(text), true));
        return name.endsWith("-json") ? change(0, row, row) : frame(row);
    }

    boolean isBad(byte[] message) {
        try {
            if (registry != null) {
                return Arrays.mismatch(message, Registry.HEADER) != Registry.HEADER.length
                        || isBadAvro(Arrays.copyOfRange(message, 5, message.length));
            } else if (name.equals("avro")) {
                return isBadAvro(message);
            } else if (name.equals("protobuf")) {
                // It keeps nothing between messages, and opening it compiles code.
                stateless = stateless == null ? opened(name) : stateless;
                stateless.deserialize(message);
                return false;
            }
            opened(name).deserialize(message, new ListCollector<>(new ArrayList<>()));
            return name.equals("csv") ? hasSecondRow(message) : hasSecondValue(message);
        } catch (Exception e) {
            return true;
        }
    }

    @Override
    public void close() {
        if (registry != null) {
            registry.close();
        }
    }

    private byte[] row(Random random) {
        String text = TEXTS.get(random.nextInt(TEXTS.size())) + random.nextInt(100);
        return encoder.serialize(
                GenericRowData.of(
                        1 + (random.nextInt(1 << 30) >> random.nextInt(30)),
                        random.nextInt(8) == 0 ? null : StringData.fromString(text),
                        random.nextBoolean()));
    }

    private byte[] frame(byte[] row) {
        return registry == null ? row : Oracle.concat(Registry.HEADER, row);
    }

    /** Kind 0 inserts the new image, 1 updates, and 2 deletes the old one. */
    private byte[] change(int kind, byte[] oldImage, byte[] newImage) {
        String before = new String(oldImage, UTF_8);
        String after = new String(newImage, UTF_8);
        String data = kind == 2 ? before : after;
        String type = List.of("insert", "update", "delete").get(kind);
        String envelope =
                switch (name) {
                    case "canal-json" ->
                            "{\"data\":[%s],\"old\":[%s],\"type\":\"%s\"}"
                                    .formatted(data, before, type.toUpperCase(Locale.ROOT));
                    case "maxwell-json" ->
                            "{\"data\":%s,\"old\":%s,\"type\":\"%s\"}"
                                    .formatted(data, before, type);
                    default ->
                            "{\"before\":%s,\"after\":%s,\"op\":\"%s\",\"op_type\":\"%s\"}"
                                    .formatted(
                                            kind == 0 ? null : before,
                                            kind == 2 ? null : after,
                                            "cud".charAt(kind),
                                            "IUD".charAt(kind));
                };
        return envelope.getBytes(UTF_8);
    }

    /** Skips first, which allocates nothing for the lengths that random bytes claim. */
    private boolean isBadAvro(byte[] record) throws Exception {
        BinaryDecoder skipper = DecoderFactory.get().binaryDecoder(record, null);
        GenericDatumReader.skip(AVRO, skipper);
        return !skipper.isEnd() || opened("avro").deserialize(record) == null;
    }

    private static boolean hasSecondValue(byte[] message) throws IOException {
        try (JsonParser json = new JsonFactory().createParser(message)) {
            json.enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS.mappedFeature()).nextToken();
            return json.skipChildren().nextToken() != null;
        }
    }

    private static boolean hasSecondRow(byte[] message) throws IOException {
        try (MappingIterator<String[]> rows =
                new CsvMapper()
                        .enable(CsvParser.Feature.WRAP_AS_ARRAY)
                        .readerFor(String[].class)
                        .readValues(message)) {
            return rows.readAll().stream()
                    .skip(1)
                    .anyMatch(row -> row.length > 1 || !row[0].isBlank());
        }
    }

    private DeserializationSchema<RowData> opened(String format) throws Exception {
        DeserializationSchema<RowData> schema = schema(format);
        schema.open(null);
        return schema;
    }

    private DeserializationSchema<RowData> schema(String format) {
        return discover(DeserializationFormatFactory.class, format)
                .createDecodingFormat(null, Configuration.fromMap(options))
                .createRuntimeDecoder(ScanRuntimeProviderContext.INSTANCE, TYPE);
    }

    private static <F extends Factory> F discover(Class<F> kind, String format) {
        return FactoryUtil.discoverFactory(StockFormat.class.getClassLoader(), kind, format);
    }
}
