package io.github.flinkdirty.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the sink needs of a session on MySQL or MariaDB, whatever the server's defaults. All else,
 * such as the time zone, the isolation and the other SQL modes, gives the user's statement its
 * meaning and is left as it is.
 */
final class MysqlSession {

    private static final Logger LOG = LoggerFactory.getLogger(IsolatingJdbcSink.class);

    private static final List<String> SETTINGS =
            List.of(
                    // Else the server changes a bad value to fit, and no row is ever rejected.
                    "sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_TRANS_TABLES')",
                    // A commit or rollback must not close the connection.
                    "completion_type = 'NO_CHAIN'",
                    // The column, the row and some kinds of error are read from the message.
                    "lc_messages = 'en_US'",
                    // These would shorten or refuse what the driver reads about a table.
                    "sql_select_limit = 18446744073709551615",
                    "sql_big_selects = 1");

    private static final int UNKNOWN_VARIABLE = 1193;

    private MysqlSession() {}

    /**
     * Returns the session variable that turns {@code NO_BACKSLASH_ESCAPES} off, if Connector/J has
     * found it on. That driver then sends text with a quote in it as a hex literal, which a JSON
     * column rejects, a latin1 column garbles, and a numeric column takes for a number. It reads
     * the mode only as it connects.
     *
     * @throws SQLException if that would change what one of the statements means
     */
    static Optional<String> escapingToRestore(Connection connection, List<String> statements)
            throws SQLException {
        if (!connection.getMetaData().getDriverName().startsWith("MySQL Connector")) {
            return Optional.empty();
        }
        List<String> modes;
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT @@sql_mode LIMIT 1")) {
            row.next();
            modes = new ArrayList<>(List.of(String.valueOf(row.getString(1)).split(",", -1)));
        }
        if (!modes.remove("NO_BACKSLASH_ESCAPES")) {
            return Optional.empty();
        }
        if (statements.stream().anyMatch(sql -> sql.contains("\\"))) {
            throw new SQLException(
                    "The sink must turn the SQL mode NO_BACKSLASH_ESCAPES off, or the driver would"
                            + " garble text. That would change the meaning of the backslash in"
                            + " its statement. Bind that text as a parameter.");
        }
        return Optional.of("sql_mode='" + String.join(",", modes) + "'");
    }

    static boolean isOn(Connection connection) throws SQLException {
        return Set.of("MySQL", "MariaDB")
                .contains(connection.getMetaData().getDatabaseProductName());
    }

    /** Does nothing on another kind of database. */
    static void prepare(Connection connection) throws SQLException {
        if (!isOn(connection)) {
            return;
        }
        for (String setting : SETTINGS) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET " + setting);
            } catch (SQLException e) {
                // Other servers speak MySQL's protocol, and lack some of its variables.
                if (e.getErrorCode() != UNKNOWN_VARIABLE) {
                    throw e;
                }
            }
        }
        if (connection.getMetaData().getDatabaseProductVersion().startsWith("5.5.5-")) {
            LOG.warn(
                    "MySQL's driver takes this MariaDB for MySQL 5.5, and drops the fractions of a"
                        + " second from times. A binder must set them with setString, as is done"
                        + " for a JdbcTable and by 'dirty-jdbc', or the URL must name MariaDB's"
                        + " driver.");
        }
    }
}
