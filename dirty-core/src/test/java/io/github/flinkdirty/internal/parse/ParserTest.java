package io.github.flinkdirty.internal.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.util.Preconditions.checkArgument;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.internal.guard.Guard;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.formats.avro.AvroDeserializationSchema;
import org.apache.flink.formats.avro.AvroFormatOptions.AvroEncoding;
import org.apache.flink.formats.json.JsonDeserializationSchema;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.UserCodeClassLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Schemas of users, and Avro under its own package name. The SQL tests have the shaded one. */
class ParserTest {

    private static final String BAD = "bad";
    private static final String ID_AND_NAME =
            "{'name':'id','type':'long'},{'name':'name','type':['null','string']}";

    private final List<Counter> counters = new ArrayList<>();
    private final List<Gauge<?>> gauges = new ArrayList<>();

    @Test
    void avroLeavesNothingForTheNextMessage() throws Exception {
        assertThat(
                        parseHex(
                                avro(ID_AND_NAME),
                                "02020261",
                                "0408c60100",
                                "06020263",
                                "0a02026502",
                                "0e020267"))
                .containsExactly(record(1, "a"), BAD, record(3, "c"), BAD, record(7, "g"));
    }

    /** The walk lets it pass, and Avro throws with bytes unread. */
    @Test
    void avroStartsEmptyAfterItsReaderHasThrown() throws Exception {
        String fields =
                "{'name':'e','type':{'type':'enum','name':'E','symbols':['A']}},{'name':'n','type':'int'}";
        assertThat(parseHex(avro(fields), "0a02", "0004"))
                .containsExactly(BAD, "{\"e\": \"A\", \"n\": 2}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "'string' | 80c49fd50c | 00",
                "'bytes' | 80c49fd50c | 0261",
                "{'type':'array','items':'long'} | 80c49fd50c02 | 0304020400",
                "{'type':'array','items':'long'} | ffc39fd50c020200 | 020200",
                "{'type':'array','items':'null'} | 80c49fd50c00 | 0600",
                "{'type':'map','values':'boolean'} | 0280c49fd50c | 0202610100"
            })
    void lengthThatAMessageOnlyClaimsIsNotAllocated(String type, String bad, String good)
            throws Exception {
        assertThat(parseHex(avro("{'name':'v','type':" + type + "}"), bad, good))
                .satisfiesExactly(
                        first -> assertThat(first).isEqualTo(BAD),
                        second -> assertThat(second).startsWith("{\"v\": "));
    }

    @Test
    void avroThatIsNestedWithoutEndIsBad() throws Exception {
        assertThat(
                        parseHex(
                                avro("{'name':'next','type':['null','R']}"),
                                "02".repeat(100_000) + "00",
                                "0200"))
                .containsExactly(BAD, "{\"next\": {\"next\": null}}");
    }

    @Test
    void avroThatOverflowsTheStackWithinTheBoundIsBad() throws Exception {
        DeserializationSchema<?> list = avro("{'name':'next','type':['null','R']}");
        FutureTask<Object> parsed =
                new FutureTask<>(() -> parseHex(list, "0200", "02".repeat(990) + "00", "0200"));
        new Thread(null, parsed, "small stack", 160 << 10).start();

        String good = "{\"next\": {\"next\": null}}";
        assertThat(parsed.get()).isEqualTo(List.of(good, BAD, good));
    }

    @Test
    void avroIsFoundInASchemaThatCreatesItOnFirstUse() throws Exception {
        assertThat(
                        parseHex(
                                new Lazy(),
                                "02020261",
                                "0a02026502",
                                "0e020267",
                                "0408c60100",
                                "0a02026502",
                                "06020263"))
                .containsExactly(record(1, "a"), BAD, record(7, "g"), BAD, BAD, record(3, "c"));
    }

    @Test
    void avroThatIsCreatedByABadMessageIsFoundToo() throws Exception {
        assertThat(parseHex(new Lazy(), "0408c60100", "0a02026502", "06020263"))
                .containsExactly(BAD, BAD, record(3, "c"));
    }

    @Test
    void secondValueInAMessageIsNotDropped() throws Exception {
        assertThat(parse(new JsonDeserializationSchema<>(int[].class), "[1] [2]", "[1]]", "[3] \n"))
                .startsWith(BAD, BAD)
                .last()
                .isNotEqualTo(BAD);
        Schema schema = schemaOf("{'name':'n','type':'int'}");
        assertThat(
                        parse(
                                AvroDeserializationSchema.forGeneric(schema, AvroEncoding.JSON),
                                "{\"n\":1}{\"n\":2}",
                                "{\"n\":3}"))
                .containsExactly(BAD, "{\"n\": 3}");
    }

    @Test
    void schemaThatHasThrownIsReplacedAndItsMetricsGoOn() throws Exception {
        assertThat(parse(new Buffering(), "a", "b!", "c", "d!", "e!", "fg"))
                .containsExactly("a", BAD, "c", BAD, BAD, "fg");

        assertThat(counters).singleElement().extracting(Counter::getCount).isEqualTo(6L);
        assertThat(gauges).singleElement().extracting(Gauge::getValue).isEqualTo(2);
    }

    @Test
    void schemaWithNothingToRememberIsOpenedOnce() throws Exception {
        assertThat(parse(new Stateless(), "x", "y", "1")).containsExactly(BAD, BAD, "1");
        assertThat(Stateless.OPENED).hasValue(1);
    }

    @Test
    void schemaKeepsWhatItHasLearntFromGoodMessages() throws Exception {
        assertThat(parse(new Learning(), "#qty", "1", "x", "2", "#!", "3"))
                .containsExactly("header", "qty=1 of 1", BAD, "qty=2 of 2", BAD, "qty=3 of 3");
    }

    private static final class Learning extends AbstractDeserializationSchema<String> {
        private static final long serialVersionUID = 1L;
        private String[] columns;
        private int rows;

        @Override
        public String deserialize(byte[] message) {
            String text = new String(message, UTF_8);
            if (!text.startsWith("#")) {
                rows++;
                return columns[0] + "=" + Integer.parseInt(text) + " of " + rows;
            }
            columns = text.substring(1).split(",", -1);
            checkArgument(columns[0].matches("\\w+"));
            return "header";
        }
    }

    private static final class Lazy extends AbstractDeserializationSchema<String> {
        private static final long serialVersionUID = 1L;
        private transient DeserializationSchema<GenericRecord> avro;

        @Override
        public String deserialize(byte[] message) throws IOException {
            avro = avro == null ? avro(ID_AND_NAME) : avro;
            return avro.deserialize(message).toString();
        }
    }

    /** Clears its buffer only if it does not throw. */
    private static final class Buffering extends AbstractDeserializationSchema<String> {
        private static final long serialVersionUID = 1L;
        private final StringBuilder buffer = new StringBuilder();
        private int lastLength;
        private transient Counter messages;

        @Override
        public void open(InitializationContext context) {
            messages = context.getMetricGroup().addGroup("parser").counter("messages");
            context.getMetricGroup().gauge("length", () -> lastLength);
        }

        @Override
        public String deserialize(byte[] message) throws IOException {
            messages.inc();
            lastLength = message.length;
            String text = buffer.append(new String(message, UTF_8)).toString();
            if (text.endsWith("!")) {
                throw new IOException("Too loud.");
            }
            buffer.setLength(0);
            return text;
        }
    }

    private static final class Stateless extends AbstractDeserializationSchema<Integer> {
        private static final long serialVersionUID = 1L;
        static final AtomicInteger OPENED = new AtomicInteger();

        @Override
        public void open(InitializationContext context) {
            OPENED.incrementAndGet();
        }

        @Override
        public Integer deserialize(byte[] message) {
            return Integer.valueOf(new String(message, UTF_8));
        }
    }

    private static String record(long id, String name) {
        return "{\"id\": " + id + ", \"name\": \"" + name + "\"}";
    }

    private static Schema schemaOf(String fields) {
        return new Schema.Parser()
                .parse(
                        ("{'type':'record','name':'R','fields':[" + fields + "]}")
                                .replace('\'', '"'));
    }

    private static DeserializationSchema<GenericRecord> avro(String fields) {
        return AvroDeserializationSchema.forGeneric(schemaOf(fields));
    }

    private <T> List<String> parseHex(DeserializationSchema<T> schema, String... messages)
            throws Exception {
        return parse(schema, Stream.of(messages).map(HexFormat.of()::parseHex).toList());
    }

    private <T> List<String> parse(DeserializationSchema<T> schema, String... messages)
            throws Exception {
        return parse(schema, Stream.of(messages).map(text -> text.getBytes(UTF_8)).toList());
    }

    private <T> List<String> parse(DeserializationSchema<T> schema, List<byte[]> messages)
            throws Exception {
        Parser<DeserializationSchema<T>> parser = Parser.open(schema, new Context(), null);
        List<String> results = new ArrayList<>();
        for (byte[] message : messages) {
            try {
                List<T> values = new ArrayList<>();
                parser.parse(copy -> values.add(copy.deserialize(message)));
                results.add(String.valueOf(values.get(0)));
            } catch (IOException | RuntimeException e) {
                assertThat(Guard.isBadRecord(e, Parser.CLASSIFIER)).as("%s", e).isTrue();
                results.add(BAD);
            }
        }
        return results;
    }

    private final class Context extends UnregisteredMetricsGroup
            implements DeserializationSchema.InitializationContext {
        @Override
        public MetricGroup getMetricGroup() {
            return this;
        }

        @Override
        public UserCodeClassLoader getUserCodeClassLoader() {
            return SimpleUserCodeClassLoader.create(getClass().getClassLoader());
        }

        @Override
        public MetricGroup addGroup(String name) {
            return this;
        }

        @Override
        public <C extends Counter> C counter(String name, C counter) {
            counters.add(counter);
            return counter;
        }

        @Override
        public <T, G extends Gauge<T>> G gauge(String name, G gauge) {
            gauges.add(gauge);
            return gauge;
        }
    }
}
