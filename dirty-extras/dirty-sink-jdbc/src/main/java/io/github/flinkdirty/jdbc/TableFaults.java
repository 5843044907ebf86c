package io.github.flinkdirty.jdbc;

import io.github.flinkdirty.internal.blame.SqlErrors;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the faults of a table that a server reports as it would a bad value: a counter that is used
 * up, and a required column that the {@code INSERT} leaves out. Every row would be rejected.
 */
final class TableFaults {

    private static final Map<String, Integer> BITS =
            Map.of(
                    "tinyint", 8,
                    "smallint", 16,
                    "smallserial", 16,
                    "int2", 16,
                    "mediumint", 24,
                    "int", 32,
                    "integer", 32,
                    "serial", 32,
                    "int4", 32,
                    "bigint", 64);

    private static final Pattern INTEGER = Pattern.compile("-?\\b\\d{1,65}\\b");

    private final Connection connection;
    private final Insert insert;
    private final @Nullable String catalog;
    private final @Nullable String schema;
    private final String table;
    private final List<Column> columns = new ArrayList<>();

    /** Reads the columns once. It goes by the catalog, which needs no right to select rows. */
    TableFaults(Connection connection, Insert insert) throws SQLException {
        this.connection = connection;
        this.insert = insert;
        DatabaseMetaData catalogs = connection.getMetaData();
        boolean lowerCase = catalogs.storesLowerCaseIdentifiers();
        String qualifier = insert.schema(lowerCase);
        boolean hasSchemas = catalogs.supportsSchemasInDataManipulation();
        this.catalog = hasSchemas || qualifier == null ? connection.getCatalog() : qualifier;
        this.schema = hasSchemas ? qualifier : null;
        this.table = insert.table(lowerCase);
        // Of tables with this name in several schemas, that in the current one is meant.
        String current = hasSchemas && schema == null ? connection.getSchema() : schema;
        readColumns(current);
        if (columns.isEmpty()) {
            readColumns(schema);
        }
    }

    /** Whether the error is of a kind that may hide a fault of the table. */
    static boolean mayBeBehind(SQLException error) {
        return isNullViolation(error)
                || isDuplicate(error)
                || isOverflow(error)
                || isOutOfRange(error);
    }

    /** Says what is wrong with the table, if that is why the statement's one row was rejected. */
    Optional<String> behind(SQLException error, PreparedStatement statement) throws SQLException {
        for (Column column : columns) {
            if (isNullViolation(error)
                    && column.omitted
                    && column.name.equals(columnOf(error))
                    && !column.computed
                    && !isSetByTrigger(column)) {
                return Optional.of(
                        "The statement gives no value for the column " + column.name + ".");
            }
            if (column.counted && isUsedUp(column, error, statement)) {
                return Optional.of("The numbers of the column " + column.name + " are used up.");
            }
        }
        return Optional.empty();
    }

    private boolean isUsedUp(Column column, SQLException error, PreparedStatement statement)
            throws SQLException {
        BigInteger max = column.max;
        if (max == null) {
            return false;
        } else if (isDuplicate(error)) {
            return repeatsLastNumber(column, error)
                    && (column.omitted || !holds(statement, max::equals));
        } else if (isOutOfRange(error)) {
            // A counter with a step above 1 jumps past its end.
            return SqlErrors.column(error).filter(column.name::equals).isPresent()
                    && (column.omitted
                            || !holds(statement, n -> n.signum() < 0 || n.compareTo(max) > 0));
        }
        return isOverflow(error) && column.omitted && sequenceIsPast(max);
    }

    /** A trigger that works the value out may find none for just this row. */
    private boolean isSetByTrigger(Column column) throws SQLException {
        try (PreparedStatement query =
                connection.prepareStatement(
                        "SELECT 1 FROM pg_trigger t JOIN pg_class c ON c.oid = t.tgrelid JOIN"
                                + " pg_proc p ON p.oid = t.tgfoid WHERE c.relname = ? AND"
                                + " strpos(lower(replace(p.prosrc, '\"', '')), 'new.' || lower(?))"
                                + " > 0")) {
            query.setString(1, table);
            query.setString(2, column.name);
            try (ResultSet triggers = query.executeQuery()) {
                return triggers.next();
            }
        }
    }

    /** PostgreSQL sends the column apart from the message, which may be in any language. */
    private static @Nullable Object columnOf(SQLException error) {
        try {
            Object fields = error.getClass().getMethod("getServerErrorMessage").invoke(error);
            return fields == null ? null : fields.getClass().getMethod("getColumn").invoke(fields);
        } catch (ReflectiveOperationException anotherDriver) {
            return null;
        }
    }

    /** At its end, MySQL's counter gives the highest number again and again. */
    private boolean repeatsLastNumber(Column column, SQLException error) throws SQLException {
        String message = String.valueOf(error.getMessage());
        if (!message.contains("'" + column.max + "'")) {
            return false;
        }
        try (ResultSet keys =
                connection.getMetaData().getIndexInfo(catalog, schema, table, true, true)) {
            while (keys.next()) {
                String key = keys.getString("INDEX_NAME");
                if (column.name.equals(keys.getString("COLUMN_NAME"))
                        && (message.contains("'" + key + "'")
                                || message.contains("." + key + "'"))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether the row has brought such a number itself. MySQL's drivers print what is bound. */
    private static boolean holds(PreparedStatement statement, Predicate<BigInteger> number) {
        return INTEGER.matcher(statement.toString())
                .results()
                .map(digits -> new BigInteger(digits.group()))
                .anyMatch(number);
    }

    /** PostgreSQL's sequence may be wider than its column, and a rollback does not reset it. */
    private boolean sequenceIsPast(BigInteger max) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet last = statement.executeQuery("SELECT lastval()")) {
            return last.next() && BigInteger.valueOf(last.getLong(1)).compareTo(max) > 0;
        } catch (SQLException e) {
            if (SqlErrors.isTransient(e)) {
                throw e;
            }
            return false; // The row has failed before it drew a number.
        }
    }

    private void readColumns(@Nullable String inSchema) throws SQLException {
        try (ResultSet row = connection.getMetaData().getColumns(catalog, inSchema, table, "%")) {
            while (row.next()) {
                // The name is taken as a pattern, in which an underscore is any character.
                if (table.equalsIgnoreCase(row.getString("TABLE_NAME"))) {
                    columns.add(new Column(row, insert));
                }
            }
        }
    }

    private static boolean isNullViolation(SQLException error) {
        return "23502".equals(error.getSQLState()) && error.getErrorCode() == 0;
    }

    private static boolean isDuplicate(SQLException error) {
        return "23000".equals(error.getSQLState()) && error.getErrorCode() == 1062;
    }

    private static boolean isOutOfRange(SQLException error) {
        // Connector/J replaces the state that the server gives it.
        return String.valueOf(error.getSQLState()).startsWith("22") && error.getErrorCode() == 1264;
    }

    private static boolean isOverflow(SQLException error) {
        return "22003".equals(error.getSQLState()) && error.getErrorCode() == 0;
    }

    private static final class Column {

        final String name;
        final boolean omitted;
        final boolean counted;
        final boolean computed;
        final @Nullable BigInteger max;

        Column(ResultSet row, Insert insert) throws SQLException {
            name = row.getString("COLUMN_NAME");
            omitted = insert.omits(name, row.getInt("ORDINAL_POSITION"));
            counted = "YES".equals(row.getString("IS_AUTOINCREMENT"));
            computed = "YES".equals(row.getString("IS_GENERATEDCOLUMN"));
            String type = row.getString("TYPE_NAME").toLowerCase(Locale.ROOT);
            Integer bits = BITS.get(type.replaceFirst(" .*", ""));
            max =
                    bits == null
                            ? null
                            : BigInteger.ONE
                                    .shiftLeft(type.contains("unsigned") ? bits : bits - 1)
                                    .subtract(BigInteger.ONE);
        }
    }
}
