package io.github.flinkdirty.cli;

import io.github.flinkdirty.internal.jdbc.SqlErrors;
import io.github.flinkdirty.mysql.internal.SessionSettings;
import io.github.flinkdirty.mysql.internal.Tables;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Where the entries are. The options may stand before or after the command's name. */
final class Database {

    private static final int ACCESS_DENIED = 1045;

    @Option(
            names = "--url",
            scope = ScopeType.INHERIT,
            paramLabel = "JDBC_URL",
            description = "jdbc:mysql://HOST:PORT/DATABASE. Default: DIRTY_URL.")
    private @Nullable String url;

    @Option(
            names = "--user",
            scope = ScopeType.INHERIT,
            paramLabel = "NAME",
            description = "Default: DIRTY_USER, else the one in the URL.")
    private @Nullable String user;

    @Option(
            names = "--table",
            scope = ScopeType.INHERIT,
            paramLabel = "NAME",
            description =
                    "The job's dirty-data.jdbc.table, or DATABASE.TABLE. Default: dirty_data.")
    private @Nullable String table;

    Connection connect(Terminal terminal) throws SQLException {
        String chosen =
                Optional.ofNullable(url)
                        .or(() -> terminal.variable("DIRTY_URL"))
                        .orElseThrow(
                                () ->
                                        new IllegalArgumentException(
                                                "Give --url jdbc:mysql://HOST:PORT/DATABASE, or set"
                                                        + " DIRTY_URL."))
                        .strip();
        if (!chosen.matches("jdbc:mysql(\\+srv)?:(\\w+:)?//.*")) {
            throw new IllegalArgumentException(
                    "The URL is '"
                            + chosen
                            + "'. Expected jdbc:mysql://HOST:PORT/DATABASE, for MariaDB too.");
        }
        Properties properties = SessionSettings.driverProperties(chosen);
        Optional.ofNullable(user)
                .or(() -> terminal.variable("DIRTY_USER"))
                .ifPresent(name -> properties.setProperty("user", name));
        terminal.variable("DIRTY_PASSWORD")
                .ifPresent(secret -> properties.setProperty("password", secret));
        // The driver lets a property override the URL, which would overrule the user.
        if (!chosen.contains("connectTimeout=")) {
            properties.setProperty("connectTimeout", "10000");
        }
        try {
            Connection connection = DriverManager.getConnection(chosen, properties);
            connection.setTransactionIsolation(SessionSettings.ISOLATION);
            return connection;
        } catch (SQLException thrown) {
            SQLException e = SqlErrors.withoutPasswords(thrown, chosen);
            String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            String hint =
                    e.getErrorCode() == ACCESS_DENIED ? ". Check --user and DIRTY_PASSWORD." : "";
            throw new SQLException("Cannot connect to " + chosen + " : " + reason + hint, e);
        }
    }

    Tables tables(Connection connection) throws SQLException {
        String name = table == null ? "dirty_data" : table.strip();
        int dot = name.indexOf('.');
        return Tables.of(
                connection, dot < 0 ? null : name.substring(0, dot), name.substring(dot + 1));
    }
}
