package io.github.flinkdirty.e2e.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.entry.RawRecord;
import io.github.flinkdirty.entry.Traceable;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.jdbc.IsolatingJdbcSink;
import io.github.flinkdirty.kafka.RawKafkaDeserializer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * The job of the tests on separate JVMs, as a user would submit it: orders {@code ID,CENTS} from
 * Kafka, parsed, shuffled, and upserted into the table {@code orders} beside the dirty data.
 */
public final class OrdersJob {

    private static final ConfigOption<String> BROKERS =
            ConfigOptions.key("orders.brokers").stringType().noDefaultValue();
    private static final ConfigOption<String> TOPIC =
            ConfigOptions.key("orders.topic").stringType().noDefaultValue();

    private OrdersJob() {}

    /** A Flink POJO. */
    public static final class Order implements Traceable {
        public long id;
        public long cents;
        public RawRecord source = new RawRecord();

        @Override
        public @Nullable Object originalPayload() {
            return source.getValue();
        }

        @Override
        public @Nullable String originalPosition() {
            return source.getPosition();
        }
    }

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        DirtyData dirty = DirtyData.from(env.getConfiguration());
        DirtyConfig config = dirty.getConfig();
        String topic = env.getConfiguration().get(TOPIC);
        KafkaSource<RawRecord> source =
                KafkaSource.<RawRecord>builder()
                        .setBootstrapServers(env.getConfiguration().get(BROKERS))
                        .setTopics(topic)
                        .setGroupId(topic)
                        .setDeserializer(new RawKafkaDeserializer())
                        .build();
        Sink<Order> sink =
                IsolatingJdbcSink.<Order>builder(dirty, config.get(DirtyOptions.JDBC_URL))
                        .credentials(
                                config.get(DirtyOptions.JDBC_USERNAME),
                                config.get(DirtyOptions.JDBC_PASSWORD))
                        .statement(
                                "INSERT INTO orders VALUES (?, ?) ON DUPLICATE KEY UPDATE cents ="
                                        + " VALUES(cents)",
                                (row, order) -> {
                                    row.setLong(1, order.id);
                                    row.setLong(2, order.cents);
                                })
                        .build();
        DataStream<RawRecord> raw =
                env.fromSource(source, WatermarkStrategy.noWatermarks(), "orders").uid("orders");
        // After a restart, the shuffle gives a replayed order to another subtask of the sink.
        dirty.map(raw, "parse", OrdersJob::parse).uid("parse").rebalance().sinkTo(sink).uid("sink");
        env.execute(topic);
    }

    private static Order parse(RawRecord raw) {
        String[] fields = new String(requireNonNull(raw.getValue()), UTF_8).split(",", 2);
        Order order = new Order();
        order.id = Long.parseLong(fields[0]);
        order.cents = Long.parseLong(fields[1]);
        order.source = raw;
        return order;
    }
}
