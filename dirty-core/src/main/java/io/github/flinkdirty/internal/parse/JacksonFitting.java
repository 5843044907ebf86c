package io.github.flinkdirty.internal.parse;

import io.github.flinkdirty.failure.BadRecordException;
import java.io.IOException;
import java.util.Arrays;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.util.BufferRecycler;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectReader;
import org.jspecify.annotations.Nullable;

/** Gives Flink's JSON and CSV schemas parsers that check what the schemas overlook. */
final class JacksonFitting {

    private static final String JSON_ROWS =
            "org.apache.flink.formats.json.AbstractJsonDeserializationSchema";
    private static final String JSON_POJOS =
            "org.apache.flink.formats.json.JsonDeserializationSchema";
    private static final String CSV_ROWS =
            "org.apache.flink.formats.csv.CsvRowDataDeserializationSchema";

    private JacksonFitting() {}

    /** Returns whether the schema is one of these, and has been fitted. */
    static boolean fit(Object schema, @Nullable Shape shape) {
        if (Members.isA(schema, JSON_ROWS) && isReady(schema, "objectMapper")) {
            ObjectMapper stock = (ObjectMapper) Members.get(schema, "objectMapper");
            Members.set(
                    schema,
                    "objectMapper",
                    new ObjectMapper(new CheckingFactory(stock.getFactory(), shape))
                            .setConfig(stock.getDeserializationConfig().with(new TypedNodes())));
        } else if (Members.isA(schema, CSV_ROWS) && isReady(schema, "objectReader")) {
            ObjectReader stock = (ObjectReader) Members.get(schema, "objectReader");
            Members.set(schema, "objectReader", new OneRowReader(stock, shape));
        } else if (isPlainPojoSchema(schema) && isOpen(schema, "mapper")) {
            ObjectMapper stock = (ObjectMapper) Members.get(schema, "mapper");
            // The user's mapper may serve others too. A subclass of theirs cannot be copied.
            boolean copyable = stock.getClass().getName().startsWith("org.apache.flink.");
            Members.set(
                    schema,
                    "mapper",
                    (copyable ? stock.copy() : stock)
                            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS));
        } else {
            return false;
        }
        return true;
    }

    /** A schema that ignores errors would drop, with no entry, what a check refuses. */
    private static boolean isReady(Object schema, String part) {
        return isOpen(schema, part) && !(Boolean) Members.get(schema, "ignoreParseErrors");
    }

    private static boolean isOpen(Object schema, String part) {
        return Members.get(schema, Members.field(schema, part)) != null;
    }

    /** A subclass that parses for itself may want to read several values from one message. */
    private static boolean isPlainPojoSchema(Object schema) {
        return Members.isA(schema, JSON_POJOS)
                && Arrays.stream(schema.getClass().getMethods())
                        .filter(method -> method.getName().equals("deserialize"))
                        .map(method -> method.getDeclaringClass().getName())
                        .allMatch(name -> name.startsWith("org.apache.flink."));
    }

    private static final class CheckingFactory extends JsonFactory {
        private static final long serialVersionUID = 1L;

        private final transient @Nullable Shape shape;

        /** A schema serves one thread, so it need not look its buffers up for each message. */
        private final transient BufferRecycler buffers = new BufferRecycler();

        CheckingFactory(JsonFactory stock, @Nullable Shape shape) {
            super(stock, null);
            this.shape = shape;
        }

        @Override
        public BufferRecycler _getBufferRecycler() {
            return buffers;
        }

        @Override
        public JsonParser createParser(byte[] message) throws IOException {
            return new CheckingParser(super.createParser(message), shape);
        }
    }

    private static final class OneRowReader extends ObjectReader {
        private static final long serialVersionUID = 1L;

        private final transient @Nullable Shape shape;

        OneRowReader(ObjectReader stock, @Nullable Shape shape) {
            super(stock, stock.getConfig());
            this.shape = shape;
        }

        @Override
        @SuppressWarnings("TypeParameterUnusedInFormals") // Jackson's signature.
        public <T> T readValue(byte[] message) throws IOException {
            try (JsonParser rows = createParser(message)) {
                T first = readValue(new CheckingParser(rows, shape));
                requireBlank(rows);
                return first;
            }
        }

        /** An empty line is a row of one blank cell. */
        private static void requireBlank(JsonParser rows) throws IOException {
            int cells = 0;
            for (JsonToken token = rows.nextToken(); token != null; token = rows.nextToken()) {
                cells = token == JsonToken.START_OBJECT ? 0 : cells;
                cells += token == JsonToken.FIELD_NAME ? 1 : 0;
                String text = token.isScalarValue() ? rows.getText() : null;
                if (cells > 1 || (text != null && !text.isBlank())) {
                    throw new BadRecordException(Fitting.UNREAD_REST);
                }
            }
        }
    }
}
