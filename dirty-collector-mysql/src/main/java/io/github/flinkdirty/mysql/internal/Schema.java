package io.github.flinkdirty.mysql.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Finds out what is stored under a name, and creates our tables where nothing is. */
@Internal
public final class Schema {

    /** What a name stands for. */
    public enum Layout {
        /** Nothing, or our tables half created. */
        ABSENT,
        OURS,
        CHUNJUN
    }

    public static final List<String> CHUNJUN_COLUMNS =
            List.of(
                    "job_id",
                    "job_name",
                    "operator_name",
                    "dirty_data",
                    "error_message",
                    "field_name",
                    "create_time");

    /** The script that adds the tables of version 2. */
    public static final String EXTENSION_DDL = "flink-dirty-mysql-v2.sql";

    private static final String BASE_DDL = "flink-dirty-mysql-v1.sql";
    private static final int FORMAT_VERSION = 2;
    private static final Pattern DDL_NAME = Pattern.compile("`dirty_data(\\w*)`");
    private static final int LONGEST_NAME = 64 - "_history".length();

    private static final int ALREADY_EXISTS = 1050;
    private static final int NO_SUCH_TABLE = 1146;
    private static final int ACCESS_DENIED = 1142;

    private Schema() {}

    /**
     * Inspects the name.
     *
     * @throws SQLException if it stands for something else, or for a newer format
     */
    public static Layout inspect(Connection connection, Tables tables) throws SQLException {
        Optional<Set<String>> columns = columnsOf(connection, tables.main());
        boolean ours = columns.isEmpty() || columns.get().contains("writer_id");
        if (ours) {
            if (tables.name().length() > LONGEST_NAME) {
                throw new SQLException(
                        "The name "
                                + tables.main()
                                + " is too long to be the prefix of the tables. Use at most "
                                + LONGEST_NAME
                                + " characters.");
            }
            // A format that older releases cannot share would be announced in the first of these.
            versionIn("_format", 1, connection, tables);
            versionIn("_version", FORMAT_VERSION, connection, tables);
            return columns.isEmpty() ? Layout.ABSENT : Layout.OURS;
        }
        List<String> missing = new ArrayList<>(CHUNJUN_COLUMNS);
        missing.removeAll(columns.get());
        if (!missing.isEmpty()) {
            throw new SQLException(
                    tables.main()
                            + " exists, but is neither flink-dirty's view nor a ChunJun table: it"
                            + " lacks the columns "
                            + missing
                            + ". Choose another name.");
        }
        return Layout.CHUNJUN;
    }

    /** Whether the tables of version 2 are there, and within this user's sight. */
    public static boolean isExtended(Connection connection, Tables tables) throws SQLException {
        return versionIn("_version", FORMAT_VERSION, connection, tables) == FORMAT_VERSION;
    }

    /** Creates the tables and views of version 1. */
    public static void create(Connection connection, Tables tables) throws SQLException {
        try {
            run(BASE_DDL, connection, tables);
        } catch (SQLException e) {
            if (e.getErrorCode() != ACCESS_DENIED) {
                throw e;
            }
            throw new SQLException(
                    tables.main()
                            + " does not exist, and this user may not create it. Have "
                            + BASE_DDL
                            + " run, and then "
                            + EXTENSION_DDL
                            + ", from the collector's jar. "
                            + e.getMessage(),
                    e.getSQLState(),
                    e.getErrorCode(),
                    e);
        }
    }

    /** Adds the tables of version 2, or returns false if this user may not. */
    public static boolean extend(Connection connection, Tables tables) throws SQLException {
        try {
            run(EXTENSION_DDL, connection, tables);
            return isExtended(connection, tables);
        } catch (SQLException e) {
            if (e.getErrorCode() != ACCESS_DENIED) {
                throw e;
            }
            return false;
        }
    }

    /** Safe to run from many subtasks at once, and again after it was cut short. */
    private static void run(String file, Connection connection, Tables tables) throws SQLException {
        // Creating one view twice at once can fail in MySQL's dictionary.
        Turns.take(connection, "create", () -> runDdl(ddl(file), connection, tables));
    }

    private static void runDdl(String ddl, Connection connection, Tables tables)
            throws SQLException {
        for (String template : ddl.strip().split(";\\s*\n", -1)) {
            String sql =
                    DDL_NAME.matcher(template)
                            .replaceAll(
                                    name ->
                                            Matcher.quoteReplacement(
                                                    tables.withSuffix(name.group(1))));
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            } catch (SQLException e) {
                if (e.getErrorCode() != ALREADY_EXISTS) {
                    throw e;
                }
            }
        }
    }

    /** Returns 0 if the table is missing, or not granted. Refuses a newer format. */
    private static int versionIn(String suffix, int known, Connection connection, Tables tables)
            throws SQLException {
        int version;
        try {
            version =
                    Sql.query(
                                    connection,
                                    "SELECT MAX(version) FROM " + tables.withSuffix(suffix),
                                    row -> row.getInt(1))
                            .get(0);
        } catch (SQLException e) {
            if (e.getErrorCode() != NO_SUCH_TABLE && e.getErrorCode() != ACCESS_DENIED) {
                throw e;
            }
            return 0;
        }
        if (version > known) {
            throw new SQLException(
                    tables.main()
                            + " has format version "
                            + version
                            + " in its table "
                            + suffix
                            + ", where this release of flink-dirty knows up to "
                            + known
                            + ". Upgrade it, or choose another name.");
        }
        return version;
    }

    /** SHOW COLUMNS needs some privilege on the table, where SELECT would need that very one. */
    private static Optional<Set<String>> columnsOf(Connection connection, String table)
            throws SQLException {
        try {
            return Optional.of(
                    new HashSet<>(
                            Sql.query(
                                    connection,
                                    "SHOW COLUMNS FROM " + table,
                                    row -> row.getString(1).toLowerCase(Locale.ROOT))));
        } catch (SQLException e) {
            if (e.getErrorCode() == NO_SUCH_TABLE) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static String ddl(String name) {
        try (InputStream file = requireNonNull(Schema.class.getResourceAsStream("/" + name))) {
            return new String(file.readAllBytes(), UTF_8).replaceAll("(?m)^\\s*--.*$", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
