package io.github.flinkdirty.internal.record;

import static io.github.flinkdirty.internal.record.RoundTrip.read;
import static io.github.flinkdirty.internal.record.RoundTrip.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.protobuf.Int32Value;
import io.github.flinkdirty.failure.BadRecordException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple1;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.formats.avro.typeutils.AvroTypeInfo;
import org.apache.flink.formats.avro.typeutils.GenericRecordAvroTypeInfo;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.apache.flink.util.Preconditions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be read back exactly is refused by name: edits, changed classes, odd values. */
class RefusalTest {

    private static final TypeInformation<Order> ORDER = TypeInformation.of(Order.class);

    public static class Order {
        public int id;
        public List<Line> lines;
    }

    public static class Line {
        public float weight;
    }

    static class Odd {
        Object any;
        Odd next;
        Map<Object, String> map;
        Map<String, String> names;
        AtomicLong counter;
    }

    static class Maybe {
        Optional<String> value = Optional.empty();
    }

    static class Tree {
        JsonNode value = NullNode.getInstance();
    }

    static class Packed implements Serializable {
        private static final long serialVersionUID = 1L;
        transient int content = 7;

        private void readObject(ObjectInputStream in) throws IOException {
            content = in.readInt();
        }
    }

    static class Stats<K> {
        Map<K, Long> counts = new TreeMap<>();
    }

    static class Dated {
        Timestamp at = Timestamp.valueOf("2024-02-29 12:30:00");
    }

    enum Code {
        KNOWN,
        UNKNOWN;

        @Override
        @SuppressWarnings("ToStringReturnsNull")
        public String toString() {
            return this == KNOWN ? "k" : null;
        }
    }

    enum Broken {
        ONLY;

        static {
            Preconditions.checkState(false, "Not in this job.");
        }
    }

    record Doubled(int n) {
        Doubled {
            n *= 2;
        }
    }

    /** Has what Avro's compiler gives a class. */
    public static class Payment extends SpecificRecordBase {
        private static final long serialVersionUID = 1L;

        @SuppressWarnings("ConstantField") // Avro looks for this name.
        public static final Schema SCHEMA$ =
                new Schema.Parser()
                        .parse(
                                """
                                {"type": "record", "name": "Payment", "namespace": "%s", "fields": [
                                  {"name": "at", "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}]},
                                  {"name": "sum", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}},
                                  {"name": "payer", "type": {"type": "string", "avro.java.string": "String"}}]}
                                """
                                        .formatted(RefusalTest.class.getName()));

        public Instant at;
        public BigDecimal sum;
        public String payer;

        @Override
        public SpecificData getSpecificData() {
            SpecificData model = new SpecificData();
            model.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
            model.addLogicalTypeConversion(new Conversions.DecimalConversion());
            return model;
        }

        @Override
        public Schema getSchema() {
            return SCHEMA$;
        }

        @Override
        public Object get(int field) {
            return field == 0 ? at : field == 1 ? sum : payer;
        }

        @Override
        public void put(int field, Object value) {
            switch (field) {
                case 0 -> at = (Instant) value;
                case 1 -> sum = (BigDecimal) value;
                default -> payer = (String) value;
            }
        }
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    {'id':1} | 'lines' is a field of
                    {'id':1,'lines':[],'old':2} | 'old' is in the payload, and is no field of
                    {'id':1,'id':2,'lines':[]} | 'id' is given twice
                    {'id':'1','lines':[]} | 'id' is not a number
                    {'id':null,'lines':[]} | 'id' is null, which int cannot be
                    {'id':1.5,'lines':[]} | 'id' is no exact value of Integer
                    {'id':3000000000,'lines':[]} | 'id' is no exact value of Integer
                    {'id':1e999999999,'lines':[]} | 'id' is no exact value of Integer
                    {'id':1,'lines':{}} | 'lines' is not an array
                    {'id':1,'lines':[{'weight':1},{'weight':16777217}]} | 'lines[1].weight' is no exact value of Float
                    {'id':1,'lines':[{'weight':1e39}]} | 'lines[0].weight' is no exact value of Float
                    {'id':1,'lines':[{'weight':1e-60}]} | 'lines[0].weight' is no exact value of Float
                    {'$class':'a.Gone','id':1,'lines':[]} | a.Gone, which the job does not have
                    {'$class':'java.lang.Thread','id':1,'lines':[]} | java.lang.Thread, which is no
                    {'id':1,'lines':[]} {} | goes on after its first value
                    {'id':1,'lines':[],} | is not valid JSON at line 1, column 2
                    {'id':1,'lines':[ | is not valid JSON
                    null | The record is null
                    ` ` | The payload is empty
                    """)
    void payloadThatDoesNotFitTheClass(String json, String reason) {
        assertRefused(json.replace('\'', '"'), ORDER, reason);
    }

    @Test
    void editedPayloadIsReadAsAnEditorSavesIt() {
        Order order =
                (Order)
                        read(
                                "\uFEFF{~  \"lines\": [ {\"weight\": 0.10} ],~  \"id\": 2.0~}~"
                                        .replace("~", "\r\n"),
                                ORDER);

        assertThat(order.id).isEqualTo(2);
        assertThat(order.lines.get(0).weight).isEqualTo(0.1f);
        assertThatThrownBy(
                        () ->
                                new RecordType(ORDER)
                                        .reader(null)
                                        .apply(new byte[] {'"', (byte) 0xE9, '"'}))
                .hasMessage("The payload is not UTF-8.");
        assertRefused("[".repeat(900), ORDER, "nested too deeply");
    }

    @Test
    @SuppressWarnings({"IdentityHashMapUsage", "UnnecessaryStringBuilder"})
    void valueThatJsonDoesNotTellAllOf() throws Exception {
        assertRefused(odd -> odd.next = odd, "'next' referred to an object that it was part of");
        assertRefused(odd -> odd.any = odd, "'any' referred to an object");
        assertRefused(odd -> odd.any = Map.of("$class", 1L), "is given twice");
        assertRefused(
                odd -> odd.any = new Line(),
                "which is not made where only java.lang.Object is declared");
        assertRefused(
                odd -> odd.any = new StringBuilder("a"),
                "'any' was of the class java.lang.StringBuilder");
        assertRefused(
                odd -> odd.any = Optional.empty(), "'any' was of the class java.util.Optional");
        assertRefused(odd -> odd.any = Row.of(1), "'any' is declared as java.lang.Object");
        assertRefused(
                odd -> odd.map = Map.of(1, "a"),
                "'map' was a map with keys of a class that is not declared");
        assertRefused(
                odd -> odd.names = Collections.singletonMap(null, "a"),
                "'names' was a map with a null key");
        assertRefused(
                odd -> odd.names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
                "'names' was sorted by a comparator");
        assertRefused(
                odd -> odd.names = new IdentityHashMap<>(),
                "'names' was of the class java.util.IdentityHashMap");
        assertRefused(
                odd -> odd.counter = new AtomicLong(),
                "'counter' is of java.util.concurrent.atomic.AtomicLong");
        assertRefused(
                odd -> {
                    for (int depth = 0; depth < 40; depth++, odd = odd.next) {
                        odd.next = new Odd();
                    }
                },
                "was nested too deeply");
        assertRefused(new Maybe(), "'value' is of java.util.Optional");
        assertRefused(new Tree(), "in which null has two meanings");
        assertRefused(new Packed(), "Packed, which cannot be made from JSON");
        assertRefused(new Doubled(1), "'n' is changed by the constructor");
        assertRefused(Int32Value.of(1), "Int32Value, which cannot be made from JSON");
        assertRefused(Row.of(1), "is a Row whose fields are not declared");
        assertRefused(
                write(Map.of("$types", "a"), null),
                Types.MAP(Types.STRING, Types.STRING),
                "'$types' is given twice");
        assertRefused(
                write(Map.of(1, "a"), null),
                Types.GENERIC(Map.class),
                "has keys of java.lang.Object");
    }

    @Test
    void valueThatWouldComeBackAsText() throws Exception {
        Stats<Integer> stats = new Stats<>();
        stats.counts.put(1, 2L);
        assertRefused(
                write(stats, null), Types.GENERIC(Stats.class), "'counts' was a map with keys");

        TypeInformation<?> text = Types.ROW(Types.STRING);
        assertRefused(
                write(Row.of((Object) new byte[] {1}), text), text, "'f0' was of another class");
        assertRefused(
                "{\"v\":\"<cut>\"}", avro("[\"null\", \"string\", \"R\"]"), "nested too deeply");
    }

    @Test
    void constantWithoutTextComesBackByItsName() throws Exception {
        TypeInformation<?> type = Types.TUPLE(Types.ENUM(Code.class), Types.ENUM(Code.class));
        Tuple2<Code, Code> both = Tuple2.of(Code.KNOWN, Code.UNKNOWN);

        assertThat(read(write(both, type), type)).isEqualTo(both);
    }

    @Test
    void classThatCannotBeInitializedFailsNoJob() {
        assertRefused(
                "{\"f0\":\"ONLY\",\"$types\":{\"f0\":\"" + Broken.class.getName() + "\"}}",
                Types.TUPLE(Types.GENERIC(Object.class)),
                "'f0' could not be made");
    }

    @Test
    void localTimeOfAnotherZone() throws Exception {
        TypeInformation<?> type = Types.GENERIC(Dated.class);
        TimeZone usual = TimeZone.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone("Asia/Shanghai"));
            Dated dated = new Dated();
            String json = write(dated, type);

            TimeZone.setDefault(TimeZone.getTimeZone("PRC"));
            assertThat(((Dated) read(json, type)).at).isEqualTo(dated.at);
            TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
            assertRefused(json, type, "-Duser.timezone=Asia/Shanghai");
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1000, 86_400_000})
    void timeOutsideTheDayDoesNotWrapAround(int millis) throws Exception {
        InternalTypeInfo<?> time = table(DataTypes.TIME(3));
        String json = write(GenericRowData.of(millis), time);

        assertThat(json).contains(":" + millis);
        assertRefused(json, time, "'f0' is not text");
    }

    @Test
    void onlyWhatTheTypeLeavesOpenIsNoted() throws Exception {
        Odd odd = new Odd();
        odd.any = List.of(1L);
        odd.names = Map.of("k", "v");

        assertThat(write(odd, Types.GENERIC(Odd.class)).replace('"', '\''))
                .isEqualTo(
                        "{'any':[1],'next':null,'map':null,'names':{'k':'v'},'counter':null,'$types':{'any':{'$class':'java.util.List','0':'java.lang.Long'}}}");
    }

    @Test
    void tableRowThatDoesNotFitItsColumns() throws Exception {
        assertRefused(
                "{\"f0\":1.239}",
                table(DataTypes.DECIMAL(4, 2)),
                "'f0' is not an exact value of DECIMAL(4, 2)");
        assertRefused(
                "{\"f0\":1e999999999}",
                table(DataTypes.DECIMAL(4, 2)),
                "'f0' is not an exact value");
        assertRefused("{\"f0\":100}", table(DataTypes.DECIMAL(4, 2)), "'f0' is not an exact value");
        assertRefused(
                "{\"f0\":null}",
                table(DataTypes.INT().notNull()),
                "'f0' is null, and its type is INT NOT NULL");
        assertRefused(
                "{\"f0\":\"2023-02-29\"}",
                table(DataTypes.DATE()),
                "'f0' is no exact value of LocalDate");
        assertRefused(
                "{\"f0\":\"0xABC\"}", table(DataTypes.BYTES()), "'f0' is no exact value of byte[]");
        assertRefused("{\"$kind\":\"D\",\"f0\":1}", table(DataTypes.INT()), "'$kind' is none of");

        InternalTypeInfo<?> text = table(DataTypes.STRING());
        assertRefused(
                write(GenericRowData.of(StringData.fromBytes(new byte[] {(byte) 0xFF})), text),
                text,
                "'f0' was text that is not UTF-8");
        InternalTypeInfo<?> number = table(DataTypes.DOUBLE());
        assertRefused(
                write(
                        new RowDataSerializer(number.toRowType())
                                .toBinaryRow(GenericRowData.of(2.0)),
                        null),
                number,
                "a binary row whose type was not known");
    }

    @Test
    void avroClassComesBackWithItsLogicalTypes() throws Exception {
        Payment payment = new Payment();
        payment.at = Instant.ofEpochMilli(1234);
        payment.sum = new BigDecimal("1.50");
        payment.payer = "Ann";
        TypeInformation<?> type = Types.TUPLE(new AvroTypeInfo<>(Payment.class));

        Payment copy = ((Tuple1<?>) read(write(Tuple1.of(payment), type), type)).getField(0);

        assertThat(List.of(copy.at, copy.sum, copy.payer))
                .isEqualTo(List.of(payment.at, payment.sum, "Ann"));
    }

    @Test
    void avroValueThatDoesNotFitItsSchema() {
        assertRefused(
                "{\"v\":1}", avro("[\"int\", \"long\"]"), "'v' fits several branches of its union");
        assertRefused("{\"v\":true}", avro("[\"int\", \"long\"]"), "'v' fits no branch");
        assertRefused(
                "{\"v\":null}", avro("\"int\""), "'v' is null, which its schema does not allow");
        assertRefused(
                "{\"v\":\"B\"}",
                avro("{\"type\": \"enum\", \"name\": \"E\", \"symbols\": [\"A\"]}"),
                "'v' is not a symbol of E");
        assertRefused(
                "{\"v\":\"0x01\"}",
                avro("{\"type\": \"fixed\", \"name\": \"F\", \"size\": 2}"),
                "'v' is not 2 bytes long");
        assertRefused(
                "{\"v\":1}", Types.GENERIC(GenericRecord.class), "whose schema is not declared");
    }

    private static InternalTypeInfo<?> table(DataType column) {
        return InternalTypeInfo.of(RowType.of(column.getLogicalType()));
    }

    private static TypeInformation<?> avro(String field) {
        return new GenericRecordAvroTypeInfo(
                new Schema.Parser()
                        .parse(
                                "{\"type\": \"record\", \"name\": \"R\", \"fields\": [{\"name\":"
                                        + " \"v\", \"type\": "
                                        + field
                                        + "}]}"));
    }

    private static void assertRefused(Consumer<Odd> change, String reason) throws Exception {
        Odd odd = new Odd();
        change.accept(odd);
        assertRefused((Object) odd, reason);
    }

    private static void assertRefused(Object record, String reason) throws Exception {
        TypeInformation<?> type = Types.GENERIC(record.getClass());
        assertRefused(write(record, type), type, reason);
    }

    private static void assertRefused(String json, TypeInformation<?> type, String reason) {
        assertThatThrownBy(() -> read(json, type), "%s", json)
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(reason);
    }
}
