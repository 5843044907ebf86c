package io.github.flinkdirty.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.mysql.MySQLContainer;

/** A real MySQL server, and an account that may do anything on it. */
public final class MysqlServer {

    private static @Nullable MysqlServer shared;
    private static @Nullable MysqlServer sharedMariaDb;

    final String host;
    final int port;
    final String query;
    final String user;
    final String password;

    MysqlServer(String host, int port, String query, String user, String password) {
        this.host = host;
        this.port = port;
        this.query = query;
        this.user = user;
        this.password = password;
    }

    /**
     * The server of this JVM's tests: the one at {@code DIRTY_TEST_MYSQL_URL}; else a container, if
     * Docker runs; else a {@link Mysqld}.
     */
    public static synchronized MysqlServer shared() {
        if (shared == null) {
            String url = System.getenv("DIRTY_TEST_MYSQL_URL");
            if (url != null && !url.isBlank()) {
                shared = at(url.strip());
            } else if (DockerClientFactory.instance().isDockerAvailable()) {
                shared = inContainer();
            } else {
                shared = Mysqld.launch().server();
            }
        }
        return shared;
    }

    /** The MariaDB of this JVM's tests. */
    public static synchronized MysqlServer sharedMariaDb() {
        if (sharedMariaDb == null) {
            sharedMariaDb = Mysqld.launchMariaDb().server();
        }
        return sharedMariaDb;
    }

    /** Creates an empty database with a name of its own. */
    public TestDatabase newDatabase() {
        return new TestDatabase(this, "dirty_test_" + UUID.randomUUID().toString().substring(0, 8));
    }

    String url(String hostAndPort, String database) {
        return "jdbc:mysql://"
                + hostAndPort
                + "/"
                + database
                + (query.isEmpty() ? "" : "?" + query);
    }

    Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(url(host + ":" + port, database), user, password);
    }

    /** The account is taken out of the URL, so that a test can try another. */
    private static MysqlServer at(String jdbcUrl) {
        URI url = URI.create(jdbcUrl.substring("jdbc:".length()));
        Map<String, String> account = new HashMap<>();
        StringJoiner rest = new StringJoiner("&");
        for (String parameter : Objects.toString(url.getRawQuery(), "").split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair[0].equals("user") || pair[0].equals("password")) {
                account.put(pair[0], URLDecoder.decode(pair[1], UTF_8));
            } else if (!parameter.isEmpty()) {
                rest.add(parameter);
            }
        }
        return new MysqlServer(
                url.getHost(),
                url.getPort() < 0 ? 3306 : url.getPort(),
                rest.toString(),
                account.getOrDefault("user", "root"),
                account.getOrDefault("password", ""));
    }

    /** Testcontainers removes the container when this JVM ends. */
    private static MysqlServer inContainer() {
        MySQLContainer container =
                new MySQLContainer("mysql:8.4")
                        .withUsername("root")
                        .withPassword(UUID.randomUUID().toString());
        container.withCreateContainerCmdModifier(
                create ->
                        requireNonNull(create.getHostConfig())
                                .withPortBindings(
                                        com.github.dockerjava.api.model.PortBinding.parse(
                                                "127.0.0.1::3306")));
        container.start();
        return new MysqlServer(
                container.getHost(),
                container.getMappedPort(3306),
                "",
                "root",
                container.getPassword());
    }
}
