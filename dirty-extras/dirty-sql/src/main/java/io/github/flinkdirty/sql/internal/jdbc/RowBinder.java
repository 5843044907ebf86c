package io.github.flinkdirty.sql.internal.jdbc;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import io.github.flinkdirty.jdbc.Binder;
import java.io.Serializable;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.RowType;

/** Sets the parameters of a statement from some columns of a row. */
final class RowBinder implements Binder<RowData> {

    private static final long serialVersionUID = 1L;

    private final List<RowData.FieldGetter> getters = new ArrayList<>();
    private final List<Conversion> conversions = new ArrayList<>();

    /** Refuses a column whose type MySQL does not have. */
    RowBinder(RowType rowType, int[] columns) {
        for (int column : columns) {
            RowType.RowField field = rowType.getFields().get(column);
            conversions.add(conversionOf(field));
            getters.add(RowData.createFieldGetter(field.getType().copy(true), column));
        }
    }

    @Override
    public void bind(PreparedStatement statement, RowData row) throws SQLException {
        for (int i = 0; i < getters.size(); i++) {
            Object value = getters.get(i).getFieldOrNull(row);
            statement.setObject(i + 1, value == null ? null : conversions.get(i).toJdbc(value));
        }
    }

    /**
     * Dates and times go as text. The driver would shift a {@code java.sql} value by a time zone,
     * and on MariaDB 10 it drops the fractions of a second from any other.
     */
    private static Conversion conversionOf(RowType.RowField field) {
        switch (field.getType().getTypeRoot()) {
            case BOOLEAN:
            case TINYINT:
            case SMALLINT:
            case INTEGER:
            case BIGINT:
            case FLOAT:
            case DOUBLE:
            case BINARY:
            case VARBINARY:
                return value -> value;
            case CHAR:
            case VARCHAR:
                return Object::toString;
            case DECIMAL:
                return value -> ((DecimalData) value).toBigDecimal();
            case DATE:
                return value -> LocalDate.ofEpochDay((Integer) value).toString();
            case TIME_WITHOUT_TIME_ZONE:
                return value ->
                        ISO_LOCAL_TIME.format(
                                LocalTime.MIDNIGHT.plus(Duration.ofMillis((Integer) value)));
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return value ->
                        ISO_LOCAL_DATE_TIME
                                .format(((TimestampData) value).toLocalDateTime())
                                .replace('T', ' ');
            default:
                throw new ValidationException(
                        String.format(
                                "The column '%s' has the type %s, which the connector 'dirty-jdbc'"
                                        + " cannot write. Declare it as TIMESTAMP or STRING, and"
                                        + " convert it in the query.",
                                field.getName(), field.getType().asSummaryString()));
        }
    }

    /** From Flink's internal value to one that the driver knows. */
    private interface Conversion extends Serializable {
        Object toJdbc(Object value);
    }
}
