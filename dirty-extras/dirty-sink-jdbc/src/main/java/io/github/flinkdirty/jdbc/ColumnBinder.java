package io.github.flinkdirty.jdbc;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets the parameters of a statement from some columns of a record. */
final class ColumnBinder<T> implements Binder<T> {

    /** The SQL state of a wrong type, which fails the task whatever the classifier. */
    static final String TYPE_MISMATCH = "42804";

    private static final long serialVersionUID = 1L;

    private final Dialect dialect;
    private final List<Column<T>> columns;
    private final @Nullable VersionCheck<T> version;

    /** So many of the first columns are a key that is compared, and not stored. */
    private final int compared;

    ColumnBinder(
            Dialect dialect,
            List<Column<T>> columns,
            int compared,
            @Nullable VersionCheck<T> version) {
        this.compared = compared;
        this.dialect = dialect;
        this.columns = List.copyOf(columns);
        this.version = version;
    }

    @Override
    public void bind(PreparedStatement statement, T record) throws SQLException {
        if (version != null) {
            version.check(record, statement);
        }
        for (int i = 0; i < columns.size(); i++) {
            Column<T> column = columns.get(i);
            Object value = timeAsText(column, column.value.apply(record));
            if (value instanceof String && dialect == Dialect.POSTGRESQL) {
                // Without a type, so that the server reads it as its column's: a time, uuid, json.
                statement.setObject(i + 1, value, Types.OTHER);
            } else if (i < compared && dialect == Dialect.MYSQL && isExactNumber(value)) {
                // MySQL compares a number with a text column as doubles, for which 7 is also '007'.
                statement.setString(i + 1, new BigDecimal(String.valueOf(value)).toPlainString());
            } else {
                statement.setObject(i + 1, value);
            }
        }
    }

    /**
     * Drivers would shift a time by the JVM's zone, and on MariaDB 10 Connector/J drops the
     * fractions of a second.
     */
    private @Nullable Object timeAsText(Column<T> column, @Nullable Object value)
            throws SQLException {
        if (value instanceof LocalDate) {
            return value.toString();
        } else if (value instanceof LocalTime) {
            return ISO_LOCAL_TIME.format((LocalTime) value);
        } else if (value instanceof LocalDateTime) {
            return text((LocalDateTime) value);
        } else if (!(value instanceof Instant)) {
            return value;
        } else if (!column.isInstant) {
            throw new SQLException(
                    "The column '" + column.name + "' gets an Instant. Add it with instant().",
                    TYPE_MISMATCH);
        }
        // MariaDB takes no offset, so there and on MySQL the session is in UTC.
        return text(LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC))
                + (dialect == Dialect.POSTGRESQL ? "+00" : "");
    }

    private static String text(LocalDateTime time) {
        return ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    }

    private static boolean isExactNumber(@Nullable Object value) {
        return value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte
                || value instanceof BigInteger
                || value instanceof BigDecimal;
    }
}
