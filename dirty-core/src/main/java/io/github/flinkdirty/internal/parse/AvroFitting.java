package io.github.flinkdirty.internal.parse;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.failure.BadRecordException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.function.UnaryOperator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.jspecify.annotations.Nullable;

/**
 * Flink keeps one Avro decoder, which reads ahead and gives the next message what the last one has
 * left. Here it starts each message empty, and gets its bytes only if they are exactly one record.
 */
final class AvroFitting implements Fitting {

    static final String SCHEMA = "org.apache.flink.formats.avro.AvroDeserializationSchema";

    private static final String REGISTRY_SCHEMA =
            "org.apache.flink.formats.avro.RegistryAvroDeserializationSchema";

    /** As many as the registry's client keeps by default. */
    private static final int MAX_LAYOUTS = 1000;

    private final @Nullable Shape shape;
    private final Object datumReader;
    private final Method writerSchema;
    private final ByteArrayInputStream message;
    private final @Nullable Runnable emptyDecoder;
    private final IdentityHashMap<Object, AvroLayout> layouts = new IdentityHashMap<>();
    private final CheckedInput input = new CheckedInput();

    /**
     * @param registry is given the schema's way to its registry, and gives the one to use
     */
    AvroFitting(Object schema, @Nullable Shape shape, UnaryOperator<Object> registry) {
        Members.invoke(Members.method(schema.getClass(), "checkAvroInitialized"), schema);
        this.shape = shape;
        this.datumReader = Members.get(schema, "datumReader");
        this.writerSchema = Members.method(datumReader.getClass(), "getSchema");
        this.message = (ByteArrayInputStream) Members.get(schema, "inputStream");
        this.emptyDecoder = emptier(Members.get(schema, "decoder"), input);
        if (Members.isA(schema, REGISTRY_SCHEMA)) {
            Class<?> coderType = Members.field(schema, "schemaCoder").getType();
            Object coder = registry.apply(Members.get(schema, "schemaCoder"));
            Members.set(schema, "schemaCoder", RegistryAnswers.judged(coderType, coder));
        }
    }

    @Override
    public void beforeMessage() {
        if (emptyDecoder != null) {
            input.drop();
            emptyDecoder.run();
        }
    }

    /** The decoder of Avro's JSON encoding keeps nothing, but it too stops after one record. */
    @Override
    public void afterMessage() throws IOException {
        if (emptyDecoder == null) {
            message.reset();
            try (JsonParser json = JsonEncoding.FACTORY.createParser(message.readAllBytes())) {
                json.nextToken();
                if (json.skipChildren().nextToken() != null) {
                    throw new BadRecordException(UNREAD_REST);
                }
            }
        }
    }

    /** Gives null for the decoder of the JSON encoding. */
    private static @Nullable Runnable emptier(Object decoder, InputStream input) {
        Class<?> binary = Members.sibling(decoder.getClass(), "BinaryDecoder");
        if (!binary.isInstance(decoder)) {
            return null;
        }
        Class<?> factoryType = Members.sibling(binary, "DecoderFactory");
        Object factory = Members.invoke(Members.method(factoryType, "get"), null);
        Method reuse = Members.method(factoryType, "binaryDecoder", InputStream.class, binary);
        return () -> Members.invoke(reuse, factory, input, decoder);
    }

    private AvroLayout layout() {
        if (layouts.size() > MAX_LAYOUTS) {
            layouts.clear();
        }
        return layouts.computeIfAbsent(
                requireNonNull(Members.invoke(writerSchema, datumReader)), AvroLayout::of);
    }

    /** By the decoder's first read, the registry's header is gone and the schema is known. */
    private final class CheckedInput extends InputStream {
        private ByteBuffer record = ByteBuffer.allocate(0);

        void drop() {
            record.position(record.limit());
        }

        @Override
        public int read() {
            return hasMore() ? record.get() & 0xff : -1;
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            if (!hasMore()) {
                return -1;
            }
            int count = Math.min(length, record.remaining());
            record.get(target, offset, count);
            return count;
        }

        private boolean hasMore() {
            if (!record.hasRemaining() && message.available() > 0) {
                byte[] bytes = message.readAllBytes();
                AvroWalk.check(bytes, layout(), shape);
                record = ByteBuffer.wrap(bytes);
            }
            return record.hasRemaining();
        }
    }

    private static final class JsonEncoding {
        static final JsonFactory FACTORY =
                new JsonFactory().enable(JsonParser.Feature.ALLOW_COMMENTS);
    }
}
