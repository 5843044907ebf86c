package io.github.flinkdirty.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.kafka.DirtyKafkaSource;
import io.github.flinkdirty.testing.KafkaBroker;
import io.github.flinkdirty.testing.LogCapture;
import io.github.flinkdirty.testing.Outputs;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.formats.json.JsonDeserializationSchema;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The parts of a Kafka message besides its value: key, headers, timestamp, and schema id. */
@Timeout(180)
class KafkaMessageTest {

    private static final String DIRTY = "'connector' = 'dirty', 'dirty.connector' = ";

    @RegisterExtension final SqlSession sql = new SqlSession();

    private Topic topic;

    @BeforeEach
    void createTopic() throws Exception {
        topic = new Topic(1);
        sql.settings.setString("parallelism.default", "1");
    }

    @AfterEach
    void closeTopic() {
        topic.close();
    }

    @Test
    void entryHasTheWholeMessage() throws Exception {
        long timestamp = System.currentTimeMillis();
        String position =
                topic.send(
                        new ProducerRecord<>(
                                topic.name,
                                0,
                                timestamp,
                                Topic.bytes("the key"),
                                Topic.bytes("the value"),
                                List.of(
                                        new RecordHeader("trace", Topic.bytes("abc")),
                                        new RecordHeader("void", null),
                                        new RecordHeader("trace", Topic.bytes("again")))));
        sql.settings.setString("dirty-data.output-type", "log");
        sql.execute(
                "CREATE TABLE t (n INT) WITH (%s'kafka', 'format' = 'json', %s)",
                DIRTY, topic.boundedOptions());
        sql.outputsOf("SELECT * FROM t");
        Outputs.of(
                DirtyKafkaSource.read(
                        sql.streams(),
                        DirtyData.from(sql.settings),
                        topic.source().setBounded(OffsetsInitializer.latest()),
                        new JsonDeserializationSchema<>(Integer.class),
                        WatermarkStrategy.noWatermarks(),
                        "read"));

        try (LogCapture log = new LogCapture()) {
            sql.countsOf(sql.start());

            Envelope envelope =
                    new Envelope(
                            Topic.bytes("the key"),
                            List.of(
                                    new Envelope.Header("trace", Topic.bytes("abc")),
                                    new Envelope.Header("void", null),
                                    new Envelope.Header("trace", Topic.bytes("again"))),
                            Instant.ofEpochMilli(timestamp));
            assertThat(log.containing("position: " + position))
                    .hasSize(2)
                    .allSatisfy(
                            entry ->
                                    assertThat(entry)
                                            .contains(
                                                    "the value",
                                                    envelope.toString(),
                                                    "the key",
                                                    "abc"));
        }
    }

    /** The stock table reads a topic without the bad messages. */
    @ParameterizedTest
    @ValueSource(strings = {"kafka", "upsert-kafka"})
    void keyAndValueGiveTheRowsOfTheStockConnector(String connector) throws Exception {
        List<String> bad = new ArrayList<>();
        try (Topic clean = new Topic(1)) {
            String[][] messages = {
                {"{\"id\":1}", "1;a"},
                {"{\"id\":2}", "2;b"},
                {"{\"id\":\"two\"}", "3;bad key"},
                {"{\"id\":2}", "many;bad value"},
                {null, "4;bad, as it has no key"},
                {"{\"id\":1}", "5;c"},
                {"{\"id\":2} bad", null},
                {"{\"id\":1}", null}
            };
            for (String[] message : messages) {
                String position = topic.send(0, message[0], message[1]);
                if (Arrays.toString(message).contains("bad")) {
                    bad.add(position);
                } else {
                    clean.send(0, message[0], message[1]);
                }
            }
            boolean upsert = connector.startsWith("upsert");
            String table =
                    """
                    CREATE TABLE %%s (n INT, kind STRING METADATA FROM 'timestamp-type' VIRTUAL, k_id INT, name STRING %s)
                    WITH (%%s'%s', 'key.format' = 'json', 'key.fields-prefix' = 'k_', %s 'value.fields-include' = 'EXCEPT_KEY',
                      'value.format' = 'csv', 'value.csv.field-delimiter' = ';', 'scan.bounded.mode' = 'latest-offset',
                      'properties.bootstrap.servers' = '%s', 'topic' = '%%s')
                    """
                            .formatted(
                                    upsert ? ", PRIMARY KEY (k_id) NOT ENFORCED" : "",
                                    connector,
                                    upsert
                                            ? ""
                                            : "'key.fields' = 'k_id', 'scan.startup.mode' ="
                                                    + " 'earliest-offset',",
                                    KafkaBroker.shared().address());
            sql.execute(table, "stock", "'connector' = ", clean.name);
            sql.execute(table, "guarded", DIRTY, topic.name);
        }
        Outputs unguarded = sql.outputsOf("SELECT * FROM stock");
        Outputs guarded = sql.outputsOf("SELECT * FROM guarded");

        sql.countsOf(sql.start());

        assertThat(guarded.list()).contains("+I[1, CreateTime, 1, a]").isEqualTo(unguarded.list());
        assertThat(sql.db.rows("SELECT position FROM dirty_data ORDER BY seq")).isEqualTo(bad);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {"CASE WHEN n > 1 THEN ts END | 0", "ts - INTERVAL '5' SECOND | 1"})
    void onlyAMissingRowtimeIsDirtyAndNotAMissingWatermark(String watermark, int dirty)
            throws Exception {
        topic.send(0, "{\"n\":1,\"ms\":1000}");
        topic.send(0, dirty == 0 ? "{\"n\":2,\"ms\":2000}" : "{\"n\":2}");
        sql.execute(
                "CREATE TABLE t (n INT, ms BIGINT, ts AS TO_TIMESTAMP_LTZ(ms, 3), WATERMARK FOR ts"
                        + " AS %s) WITH (%s'kafka', 'format' = 'json', %s)",
                watermark, DIRTY, topic.boundedOptions());

        assertThat(sql.query("SELECT n, ts FROM t")).hasSize(2 - dirty);
        assertThat(sql.db.count("dirty_data WHERE field_name = 'ts'")).isEqualTo(dirty);
    }

    @Test
    void formatForKeyAndValueMakesOneEntryOfBoth() throws Exception {
        topic.send(0, "{\"k\":1}", "{\"n\":1}");
        topic.send(0, "bad key", "{\"n\":2}");
        topic.send(0, "{\"k\":3}", "bad value");
        topic.send(0, "bad tombstone", null);
        topic.send(0, "{\"k\":5}", "{\"n\":5}");
        sql.settings.setString("dirty-data.output-type", "log");
        sql.execute(
                """
                CREATE TABLE t (k INT, n INT) WITH ('connector' = 'kafka', 'key.fields' = 'k', 'value.fields-include' = 'EXCEPT_KEY',
                  'key.format' = 'dirty', 'key.dirty.format' = 'json', 'value.format' = 'dirty', 'value.dirty.format' = 'json', %s)
                """,
                topic.boundedOptions());

        try (LogCapture log = new LogCapture()) {
            assertThat(sql.query("SELECT * FROM t")).containsExactly("+I[1, 1]", "+I[5, 5]");
            assertThat(log.containing("envelope:"))
                    .satisfiesExactly(
                            entry -> assertThat(entry).contains("bad key", "{\"n\":2}"),
                            entry ->
                                    assertThat(entry)
                                            .contains("bad value")
                                            .containsPattern("k\\\\?\":3"),
                            entry -> assertThat(entry).contains("bad tombstone"));
        }
    }

    @Test
    void formatForKeyAndValueOfUpsertKafkaLosesNeither() throws Exception {
        topic.send(0, "bad tombstone", null);
        topic.send(0, "bad key", "{\"n\":2}");
        topic.send(0, "{\"k\":5}", "{\"n\":5}");
        sql.execute(
                """
                CREATE TABLE t (k INT PRIMARY KEY NOT ENFORCED, n INT) WITH ('connector' = 'upsert-kafka', 'topic' = '%s',
                  'properties.bootstrap.servers' = '%s', 'scan.bounded.mode' = 'latest-offset', 'value.fields-include' = 'EXCEPT_KEY',
                  'key.format' = 'dirty', 'key.dirty.format' = 'json', 'value.format' = 'dirty', 'value.dirty.format' = 'json')
                """,
                topic.name, KafkaBroker.shared().address());

        assertThat(sql.query("SELECT * FROM t")).containsExactly("+I[5, 5]");
        assertThat(sql.db.rows("SELECT payload_size FROM dirty_data ORDER BY seq"))
                .containsExactly("0", "0", "7");
    }

    @Test
    void tableWithTheFormatIsWrittenWithTheInnerOne() throws Exception {
        sql.execute(
                "CREATE TABLE pairs (a INT, b INT) WITH ('connector' = 'kafka', 'format' = 'dirty',"
                        + " 'dirty.format' = 'csv', 'dirty.csv.field-delimiter' = ';', %s)",
                topic.boundedOptions());
        sql.execute(
                "CREATE TABLE texts (text STRING) WITH ('connector' = 'kafka', 'format' = 'raw',"
                        + " %s)",
                topic.boundedOptions());

        sql.run("INSERT INTO pairs VALUES (1, 2)");

        assertThat(sql.query("SELECT * FROM texts")).containsExactly("+I[1;2]");
    }

    @Test
    void threeRowsInOneMessageAreOneEntryUnderTheNameOfTheTable() throws Exception {
        topic.send(0, "1,a\n2,b\n3,c");
        topic.send(0, "4,\"d\ne\"\r\n\n");
        sql.execute(
                "CREATE TABLE orders (n INT, s STRING) WITH (%s'kafka', 'format' = 'csv', %s)",
                DIRTY, topic.boundedOptions());

        assertThat(sql.query("SELECT * FROM orders")).containsExactly("+I[4, d\ne]");
        assertThat(sql.query("SELECT n FROM orders")).containsExactly("+I[4]");

        assertThat(sql.db.rows("SELECT operator_name, payload FROM dirty_data"))
                .containsExactly("orders|1,a\n2,b\n3,c", "orders|1,a\n2,b\n3,c");
    }

    /** Status 0 is a registry that does not answer. A 404 of a proxy names no missing schema. */
    @ParameterizedTest
    @CsvSource({"401, 40101", "403, 40301", "503, 50003", "404, 404", "200, 0", "0, 0"})
    void registryThatDoesNotWorkFailsTheTask(int status, int code) throws Exception {
        try (StockFormat format = new StockFormat("avro-confluent")) {
            topic.sendAll(0, List.of(format.insert(1, "good")));
            format.registry.fault = Map.entry(status, code == 0 ? "<html>" : Registry.error(code));
            sql.execute(
                    "CREATE TABLE t (%s) WITH (%s'kafka', %s, %s)",
                    StockFormat.COLUMNS, DIRTY, format.options(""), topic.boundedOptions());
            sql.outputsOf("SELECT * FROM t");
            if (status == 0) {
                format.registry.close();
            }

            assertThat(sql.failureOf(sql.start())).contains("The schema registry gave no schema");
            assertThat(sql.db.count("dirty_data")).isZero();
        }
    }
}
