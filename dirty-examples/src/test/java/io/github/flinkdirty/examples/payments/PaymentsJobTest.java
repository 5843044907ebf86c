package io.github.flinkdirty.examples.payments;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.testing.KafkaBroker;
import io.github.flinkdirty.testing.Tasks;
import io.github.flinkdirty.testkit.MemoryStore;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.co.BroadcastProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The example on a real broker, beside the same job without guards on the input without faults. */
@Timeout(240)
class PaymentsJobTest {

    private static final String LONG_NAME = "X".repeat(30_000);
    private static final Map<String, String> COUNTRIES =
            Map.of("ann", "DE", "bob", "FR", "cy", "JP", "nomad", "", "knight", LONG_NAME);
    private static final AtomicBoolean STOCK_HAS_RULE = new AtomicBoolean();

    private final String brokers;
    @AutoClose private final KafkaProducer<String, String> producer;
    @AutoClose private final MemoryStore store = new MemoryStore();
    private final HttpServer customers;
    private final AtomicBoolean serviceIsDown = new AtomicBoolean();
    private final Random random = new Random(Long.getLong("oracle.seed", 1));
    private JobClient job;

    PaymentsJobTest() throws Exception {
        brokers = KafkaBroker.shared().address();
        Map<String, Object> client = Map.of("bootstrap.servers", brokers, "linger.ms", 0);
        try (Admin admin = Admin.create(client)) {
            admin.createTopics(
                            Stream.of("payments", "rules", "totals")
                                    .flatMap(name -> Stream.of(name, "clean-" + name))
                                    .map(name -> new NewTopic(name, 1, (short) 1))
                                    .map(
                                            topic ->
                                                    topic.configs(
                                                            Map.of("max.message.bytes", "20000")))
                                    .toList())
                    .all()
                    .get();
        }
        producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
        customers =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
        customers.createContext("/", this::answer);
        customers.start();
    }

    @AfterEach
    void stop() throws Exception {
        customers.stop(0);
        job.cancel().get();
    }

    @Test
    void aBadRecordAtEachStepChangesNoTotal() throws Exception {
        start();
        good("rules", "EUR,100");
        bad("rules", "EUR,a lot");
        awaitWhileRunning(() -> STOCK_HAS_RULE.get() && !store.entries().isEmpty());

        minute(0);
        minute(1);
        // Totals are committed by a checkpoint, and that one has the rules.
        awaitWhileRunning(() -> !read("totals").isEmpty() && !read("clean-totals").isEmpty());
        serviceIsDown.set(true);
        minute(2);
        good("payments", "end,ann,EUR,500," + Duration.ofHours(2).toMillis());
        awaitWhileRunning(() -> read("totals").size() >= 9 && read("clean-totals").size() >= 9);
        // Only now: Flink keeps no watermark in a checkpoint, so nothing is late after a failover.
        bad("payments", "late,ann,EUR,500,1000");
        awaitWhileRunning(
                () ->
                        store.entries().stream()
                                .anyMatch(entry -> describe(entry).equals("sum late")));

        assertThat(serviceIsDown).isFalse();
        assertThat(read("totals"))
                .hasSize(9)
                .containsExactlyInAnyOrderElementsOf(read("clean-totals"));
        List<String> expected = new ArrayList<>(List.of("rules EUR,a lot", "sum late"));
        for (int minute = 0; minute < 3; minute++) {
            for (String entry :
                    List.of(
                            "parse garbage",
                            "enrich stranger",
                            "deduplicate corrected",
                            "rules shells",
                            "country nowhere",
                            "sum overflow",
                            "sink ")) {
                expected.add(entry + minute);
            }
        }
        assertThat(store.entries())
                .map(PaymentsJobTest::describe)
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    /** Random payments, some of them twice or too small, and then a bad one for each step. */
    private void minute(int minute) throws Exception {
        long start = Duration.ofMinutes(minute).toMillis();
        for (int i = 0; i < 30; i++) {
            String id = "p" + minute + "-" + (i < 20 ? i : random.nextInt(i));
            String customer = List.of("ann", "bob", "cy").get(i % 3);
            String currency = random.nextBoolean() ? "EUR" : "usd";
            int cents = i < 3 ? 500 : 1 + random.nextInt(300);
            good(
                    "payments",
                    String.join(",", id, customer, currency, "" + cents, "" + (start + i * 1000L)));
        }
        String time = "," + (start + 30_000);
        bad("payments", "garbage" + minute);
        bad("payments", "stranger" + minute + ",nobody,EUR,500" + time);
        bad("payments", "corrected" + minute + ",ann,EUR,-500" + time);
        good("payments", "corrected" + minute + ",ann,EUR,500" + time);
        bad("payments", "shells" + minute + ",bob,SHELLS,500" + time);
        bad("payments", "nowhere" + minute + ",nomad,EUR,500" + time);
        bad("payments", "overflow" + minute + ",cy,EUR," + Long.MAX_VALUE + time);
        bad("payments", "large" + minute + ",knight,EUR,500" + time);
    }

    private void start() throws Exception {
        Configuration flink = Tasks.loopback();
        flink.setString("execution.checkpointing.interval", "500 ms");
        flink.setString("pipeline.auto-watermark-interval", "50 ms");
        flink.setString("restart-strategy.type", "fixed-delay");
        flink.setString("restart-strategy.fixed-delay.attempts", "1");
        flink.setString("restart-strategy.fixed-delay.delay", "0 ms");
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(1, flink);
        String service = "http://127.0.0.1:" + customers.getAddress().getPort() + "/";
        PaymentsJob.build(
                env,
                DirtyData.from(store.config()),
                brokers,
                new LookUpCountry(URI.create(service)));

        DataStream<Payment> parsed =
                env.fromSource(
                        PaymentsJob.<Payment>source(brokers, "clean-payments")
                                .setValueOnlyDeserializer(new Payment.Schema())
                                .build(),
                        PaymentsJob.TIME,
                        "clean");
        AsyncDataStream.orderedWait(
                        parsed, new LookUpCountry(URI.create(service)), 30, TimeUnit.SECONDS)
                .keyBy(payment -> payment.id)
                .process(new Deduplicate())
                .connect(PaymentsJob.rules(env, brokers, "clean-rules"))
                .process(new WatchedRules())
                .keyBy(payment -> payment.country)
                .window(PaymentsJob.MINUTES)
                .aggregate(new Total.Sum())
                .sinkTo(PaymentsJob.sink(brokers, "clean-totals"));
        job = env.executeAsync();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String customer = exchange.getRequestURI().getQuery().replace("id=", "");
        // Late in a minute, so that the failover brings bad records again.
        boolean down = customer.equals("knight") && serviceIsDown.getAndSet(false);
        byte[] country = COUNTRIES.getOrDefault(customer, "").getBytes(UTF_8);
        exchange.sendResponseHeaders(
                down ? 503 : COUNTRIES.containsKey(customer) ? 200 : 404,
                country.length == 0 ? -1 : country.length);
        try (OutputStream body = exchange.getResponseBody()) {
            body.write(country);
        }
    }

    /** The stage, and the text of the message, the id of the payment or the minute of the total. */
    private static String describe(DirtyDataEntry entry) {
        return entry.getStage()
                + " "
                + entry.getDirtyContent().replaceFirst("^\\{.*\"(id|minute)\":\"?(\\w+).*", "$2");
    }

    private void good(String topic, String message) throws Exception {
        producer.send(new ProducerRecord<>("clean-" + topic, message)).get();
        bad(topic, message);
    }

    private void bad(String topic, String message) throws Exception {
        producer.send(new ProducerRecord<>(topic, message)).get();
    }

    private void awaitWhileRunning(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(90))
                .failFast(() -> assertThat(job.getJobExecutionResult().getNow(null)).isNull())
                .until(condition);
    }

    private List<String> read(String topic) {
        return SoakAudit.committed(brokers, topic);
    }

    /** Tells the test when payments may come: the two inputs have no order. */
    private static final class WatchedRules
            extends BroadcastProcessFunction<Payment, String, Payment> {

        private final ApplyRules rules = new ApplyRules();

        @Override
        public void processElement(Payment payment, ReadOnlyContext context, Collector<Payment> out)
                throws Exception {
            rules.processElement(payment, context, out);
        }

        @Override
        public void processBroadcastElement(String rule, Context context, Collector<Payment> out)
                throws Exception {
            rules.processBroadcastElement(rule, context, out);
            STOCK_HAS_RULE.set(true);
        }
    }
}
