package io.github.flinkdirty.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A database of one test. Closing drops it. */
public final class TestDatabase implements AutoCloseable {

    private final MysqlServer server;
    private final String name;

    TestDatabase(MysqlServer server, String name) {
        this.server = server;
        this.name = name;
        run("", "CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
    }

    /** A new database on the shared server. */
    public static TestDatabase create() {
        return MysqlServer.shared().newDatabase();
    }

    /** A new database on the shared MariaDB. */
    public static TestDatabase createOnMariaDb() {
        return MysqlServer.sharedMariaDb().newDatabase();
    }

    public String name() {
        return name;
    }

    public String user() {
        return server.user;
    }

    public String password() {
        return server.password;
    }

    /** The URL, without the account. */
    public String url() {
        return server.url(server.host + ":" + server.port, name);
    }

    public String url(TcpProxy proxy) {
        String url = server.url("127.0.0.1:" + proxy.port(), name);
        // In the clear, so that the proxy can tell statements apart.
        return append(url, "sslMode=DISABLED&allowPublicKeyRetrieval=true");
    }

    /** The URL with more parameters, such as {@code a=1&b=2}. */
    public String urlWith(String parameters) {
        return append(url(), parameters);
    }

    public String urlWithAccount() {
        return urlWith(
                "user="
                        + URLEncoder.encode(user(), UTF_8)
                        + "&password="
                        + URLEncoder.encode(password(), UTF_8));
    }

    private static String append(String url, String parameters) {
        return url + (url.contains("?") ? "&" : "?") + parameters;
    }

    /** Starts a proxy in front of the server. */
    public TcpProxy proxy() throws IOException {
        return new TcpProxy(server.host, server.port);
    }

    /** The options that send entries here, and more as pairs of short key and value. */
    public Map<String, String> options(String... more) {
        Map<String, String> options =
                Options.of(
                        "output-type",
                        "mysql",
                        "jdbc.url",
                        url(),
                        "jdbc.username",
                        user(),
                        "jdbc.password",
                        password());
        options.putAll(Options.of(more));
        return options;
    }

    public Connection connect() throws SQLException {
        return server.connect(name);
    }

    public void execute(String... statements) {
        run(name, statements);
    }

    /** Runs a file of statements, each of which ends its last line with a semicolon. */
    public void executeScript(byte[] script) {
        execute(new String(script, UTF_8).strip().split(";\n", -1));
    }

    /** Each row as its columns' text, joined by {@code |}. */
    public List<String> rows(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    public boolean isMariaDb() {
        return rows("SELECT VERSION()").get(0).contains("MariaDB");
    }

    public long count(String fromAndWhere) {
        return Long.parseLong(rows("SELECT COUNT(*) FROM " + fromAndWhere).get(0));
    }

    @Override
    public void close() {
        run("", "DROP DATABASE " + name);
    }

    private void run(String database, String... statements) {
        try (Connection connection = server.connect(database);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
