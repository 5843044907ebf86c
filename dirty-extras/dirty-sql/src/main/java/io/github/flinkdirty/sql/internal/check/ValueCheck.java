package io.github.flinkdirty.sql.internal.check;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.failure.BadRecordException;
import java.io.Serializable;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Finds, at any depth, a parsed value that its type does not allow: a NULL where it says NOT NULL,
 * which Flink would read as 0 or fail on; and, if strict, a value that is too long or too precise.
 */
@FunctionalInterface
interface ValueCheck extends Serializable {

    /** Throws a {@link BadRecordException} that names the column, such as {@code buyer.id}. */
    void check(@Nullable Object value);

    /** Gives nothing if every value is allowed. */
    static Optional<ValueCheck> of(LogicalType type, String path, boolean strict) {
        ValueCheck content = ofContent(type, path, strict).orElse(null);
        boolean nullable = type.isNullable();
        if (content == null && nullable) {
            return Optional.empty();
        }
        return Optional.of(
                value -> {
                    if (value == null) {
                        require(nullable, path, "is NOT NULL, but has no value");
                    } else if (content != null) {
                        content.check(value);
                    }
                });
    }

    private static Optional<ValueCheck> ofContent(LogicalType type, String path, boolean strict) {
        if (type instanceof RowType) {
            return all(ofFields((RowType) type, path, strict));
        } else if (type instanceof ArrayType) {
            return ofElements(((ArrayType) type).getElementType(), path, strict);
        } else if (type instanceof MapType) {
            List<ValueCheck> parts = new ArrayList<>();
            ofElements(((MapType) type).getKeyType(), path, strict)
                    .ifPresent(keys -> parts.add(map -> keys.check(asMap(map).keyArray())));
            ofElements(((MapType) type).getValueType(), path, strict)
                    .ifPresent(values -> parts.add(map -> values.check(asMap(map).valueArray())));
            return all(parts);
        }
        return strict ? ofSize(type, path) : Optional.empty();
    }

    private static List<ValueCheck> ofFields(RowType type, String path, boolean strict) {
        List<ValueCheck> checks = new ArrayList<>();
        for (int i = 0; i < type.getFieldCount(); i++) {
            RowData.FieldGetter getter = getter(type, i);
            of(type.getTypeAt(i), path + "." + type.getFieldNames().get(i), strict)
                    .ifPresent(
                            field ->
                                    checks.add(
                                            row ->
                                                    field.check(
                                                            getter.getFieldOrNull(
                                                                    (RowData)
                                                                            requireNonNull(row)))));
        }
        return checks;
    }

    /** On Flink 1.20, the getter of a NOT NULL type does not look for NULL. */
    static RowData.FieldGetter getter(RowType type, int field) {
        return RowData.createFieldGetter(type.getTypeAt(field).copy(true), field);
    }

    private static Optional<ValueCheck> ofElements(LogicalType type, String path, boolean strict) {
        return of(type, path + "[]", strict)
                .map(
                        element -> {
                            ArrayData.ElementGetter getter =
                                    ArrayData.createElementGetter(type.copy(true));
                            return value -> {
                                ArrayData array = (ArrayData) requireNonNull(value);
                                for (int i = 0; i < array.size(); i++) {
                                    element.check(getter.getElementOrNull(array, i));
                                }
                            };
                        });
    }

    private static Optional<ValueCheck> ofSize(LogicalType type, String path) {
        String fault = "does not fit " + type.copy(true).asSummaryString();
        if (type.is(LogicalTypeFamily.TIMESTAMP)) {
            int nanos = (int) Math.pow(10, 9 - LogicalTypeChecks.getPrecision(type));
            return Optional.of(
                    value -> {
                        TimestampData time = (TimestampData) requireNonNull(value);
                        require(
                                time.toInstant().get(ChronoField.NANO_OF_SECOND) % nanos == 0,
                                path,
                                fault);
                    });
        }
        if (!type.isAnyOf(LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING)) {
            return Optional.empty();
        }
        int length = LogicalTypeChecks.getLength(type);
        return length == Integer.MAX_VALUE
                ? Optional.empty()
                : Optional.of(value -> require(lengthOf(value) <= length, path, fault));
    }

    private static int lengthOf(@Nullable Object value) {
        if (value instanceof byte[]) {
            return ((byte[]) value).length;
        }
        String text = String.valueOf(value);
        return text.codePointCount(0, text.length());
    }

    private static Optional<ValueCheck> all(List<ValueCheck> checks) {
        return checks.isEmpty()
                ? Optional.empty()
                : Optional.of(value -> checks.forEach(check -> check.check(value)));
    }

    private static MapData asMap(@Nullable Object value) {
        return (MapData) requireNonNull(value);
    }

    private static void require(boolean allowed, String path, String fault) {
        if (!allowed) {
            throw new BadRecordException("The column '" + path + "' " + fault + ".", path);
        }
    }
}
