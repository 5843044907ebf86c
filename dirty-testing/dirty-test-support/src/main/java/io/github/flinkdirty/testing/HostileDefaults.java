package io.github.flinkdirty.testing;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Server defaults that break a client which counts on the usual ones. A module asks for them with
 * the system property {@code test.mysql.hostile}. The connections of a {@link TestDatabase} keep
 * the usual values, so only the code under test meets them.
 */
final class HostileDefaults {

    static final boolean WANTED = Boolean.getBoolean("test.mysql.hostile");

    /** The variable, its hostile value, and its usual one. */
    private static final String[][] VARIABLES = {
        {"autocommit", "0", "1"},
        {"completion_type", "'RELEASE'", "'NO_CHAIN'"},
        {
            "sql_mode",
            "'ANSI,NO_BACKSLASH_ESCAPES,HIGH_NOT_PRECEDENCE,PAD_CHAR_TO_FULL_LENGTH'",
            "'STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO'"
        },
        {"time_zone", "'-09:30'", "'SYSTEM'"},
        {"character_set_server", "'latin1'", "'utf8mb4'"},
        {"default_storage_engine", "'MyISAM'", "'InnoDB'"},
        {"sql_safe_updates", "1", "0"},
        {"sql_select_limit", "1", "18446744073709551615"},
        {"max_join_size", "100", "18446744073709551615"},
        {"max_sort_length", "8", "1024"},
        {"group_concat_max_len", "4", "1024"},
        {"div_precision_increment", "0", "4"},
        {"sql_auto_is_null", "1", "0"},
        {"auto_increment_increment", "7", "1"},
    };

    private HostileDefaults() {}

    static void impose(MysqlServer server) {
        try (Connection connection = server.connect("");
                Statement statement = connection.createStatement()) {
            for (String[] variable : VARIABLES) {
                statement.execute("SET GLOBAL " + variable[0] + " = " + variable[1]);
            }
            statement.execute("SET GLOBAL TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
            // The server runs it for every account but an administrator's.
            statement.execute(
                    "SET GLOBAL init_connect = 'SET NAMES latin1; SET lc_messages = de_DE,"
                            + " autocommit = 1; BEGIN'");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The driver's {@code sessionVariables} that undo them. */
    static String undo() {
        return Stream.of(VARIABLES)
                .map(variable -> variable[0] + "=" + variable[2])
                .collect(Collectors.joining(","));
    }
}
