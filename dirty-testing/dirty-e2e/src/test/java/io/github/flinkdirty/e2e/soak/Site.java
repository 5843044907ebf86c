package io.github.flinkdirty.e2e.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.testing.FlinkDistribution;
import io.github.flinkdirty.testing.Mysqld;
import io.github.flinkdirty.testing.SessionCluster;
import io.github.flinkdirty.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** What a user runs: Flink on separate JVMs, MySQL, and an account with the documented grants. */
final class Site implements AutoCloseable {

    static final String ACCOUNT = "orders_job";

    final Mysqld mysqld = Mysqld.launch();
    final TestDatabase db = mysqld.server().newDatabase();
    final SessionCluster cluster;
    final Path folder;

    private final String password = "pw" + UUID.randomUUID();
    private final Placement placement;
    private final FlinkDistribution flink;

    /** The cluster's logs stay in {@code target/clusters}, under the name. */
    Site(String name, Placement placement, String... flinkSettings) throws Exception {
        this.placement = placement;
        this.folder = Path.of("target/clusters", name + "-" + placement).toAbsolutePath();
        String account = ACCOUNT + "@'127.0.0.1'";
        db.execute(
                "CREATE TABLE orders (id BIGINT PRIMARY KEY, cents INT NOT NULL)",
                "CREATE USER " + account + " IDENTIFIED BY '" + password + "'",
                "GRANT SELECT, INSERT, UPDATE, CREATE, CREATE VIEW ON "
                        + db.name()
                        + ".* TO "
                        + account);
        flink =
                new FlinkDistribution(
                        System.getProperty("flink.distribution"),
                        folder,
                        placement.lib(),
                        Map.of());
        for (String setting : flinkSettings) {
            flink.configure(setting);
        }
        cluster = new SessionCluster(flink);
    }

    /** The limit is one above the bad orders, so a single one counted twice would end the job. */
    String submit(Orders orders, Path checkpoints) {
        Map<String, String> options =
                db.options(
                        "jdbc.username",
                        ACCOUNT,
                        "jdbc.password",
                        password,
                        "max-rows",
                        "" + (orders.bad() + 1));
        options.put("orders.brokers", orders.brokers);
        options.put("orders.topic", orders.topic);
        options.put("parallelism.default", "" + Orders.PARTITIONS);
        options.put("execution.checkpointing.interval", "2s");
        options.put("execution.checkpointing.dir", checkpoints.toUri().toString());
        options.put("restart-strategy.type", "fixed-delay");
        options.put("restart-strategy.fixed-delay.attempts", "1000");
        return cluster.submit(
                placement.jobJar(), "io.github.flinkdirty.e2e.jobs.OrdersJob", options);
    }

    /** Prints a line of results for the person who runs the test. */
    void report(String result) {
        System.out.printf(
                "Flink %s, %s, server %s: %s%n",
                System.getProperty("flink.distribution"),
                placement,
                db.rows("SELECT VERSION()").get(0),
                result);
    }

    void assertPasswordIsInNoLog() throws IOException {
        assertThat(flink.logs().lines().filter(line -> line.contains(password))).isEmpty();
    }

    void assertNoTaskManagerEndedOnOurException() throws IOException {
        // A line of the log begins with its time, and those of its stack trace do not.
        assertThat(flink.logs().split("\n(?=\\d\\d:)", -1))
                .filteredOn(
                        event ->
                                event.contains("Fatal error occurred")
                                        && event.contains("io.github.flinkdirty"))
                .isEmpty();
    }

    @Override
    public void close() {
        cluster.close();
        mysqld.close();
    }
}
