package io.github.flinkdirty.internal.record;

import io.github.flinkdirty.text.Texts;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Turns the Table API's internal data structures into maps, lists and plain values. */
final class TableValues {

    /** The columns of a binary row whose type is not known. They may be wrong. */
    static final class Guessed {
        final Map<String, @Nullable Object> columns;

        private Guessed(BinaryRowData row) {
            columns = columns(row, i -> "f" + i, i -> guessField(row, i));
        }
    }

    private TableValues() {}

    /** Returns the value itself if it cannot be read without a type that is not known. */
    static @Nullable Object toJava(Object value, @Nullable Object type) {
        if (value instanceof RowData
                && type instanceof RowType
                && ((RowType) type).getFieldCount() == ((RowData) value).getArity()) {
            try {
                return typed(value, (RowType) type);
            } catch (RuntimeException e) {
                // A value that does not fit its column may be why the row is dirty.
                return untyped(value);
            }
        }
        return untyped(value);
    }

    private static @Nullable Object typed(@Nullable Object value, LogicalType type) {
        if (value == null) {
            return null;
        }
        switch (type.getTypeRoot()) {
            case ROW:
                RowData row = (RowData) value;
                List<RowType.RowField> fields = ((RowType) type).getFields();
                return columns(
                        row,
                        i -> fields.get(i).getName(),
                        i -> {
                            // Nullable, because a NULL in a NOT NULL column is one of the things to
                            // show.
                            LogicalType fieldType = fields.get(i).getType().copy(true);
                            return typed(
                                    RowData.createFieldGetter(fieldType, i).getFieldOrNull(row),
                                    fieldType);
                        });
            case ARRAY:
                return elements((ArrayData) value, ((ArrayType) type).getElementType());
            case MAP:
                MapData map = (MapData) value;
                return zip(
                        elements(map.keyArray(), ((MapType) type).getKeyType()),
                        elements(map.valueArray(), ((MapType) type).getValueType()));
            case MULTISET:
                return typed(value, new MapType(type.getChildren().get(0), new IntType()));
            case DATE:
                return LocalDate.ofEpochDay((Integer) value);
            case TIME_WITHOUT_TIME_ZONE:
                Duration time = Duration.ofMillis((Integer) value);
                return time.isNegative() || time.toDays() > 0
                        ? value
                        : LocalTime.MIDNIGHT.plus(time);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return ((TimestampData) value).toInstant();
            default:
                return value;
        }
    }

    private static Object untyped(Object value) {
        if (value instanceof GenericRowData) {
            return columns((RowData) value, i -> "f" + i, ((GenericRowData) value)::getField);
        } else if (value instanceof BinaryRowData) {
            return new Guessed((BinaryRowData) value);
        } else if (value instanceof GenericArrayData) {
            return ((GenericArrayData) value).toObjectArray();
        } else if (value instanceof GenericMapData) {
            MapData map = (MapData) value;
            return zip(
                    Arrays.asList(((GenericArrayData) map.keyArray()).toObjectArray()),
                    Arrays.asList(((GenericArrayData) map.valueArray()).toObjectArray()));
        } else if (value instanceof DecimalData) {
            return ((DecimalData) value).toBigDecimal();
        }
        return value;
    }

    /**
     * A binary row does not say what its 8-byte slots mean. Strings are recognised by their layout;
     * any other slot is shown as the number it spells, which is right for BIGINT and for an INT
     * that is not negative.
     */
    private static @Nullable Object guessField(BinaryRowData row, int index) {
        if (row.isNullAt(index)) {
            return null;
        }
        long slot = row.getLong(index);
        long offset = slot >>> 32;
        long length = slot & 0xFFFFFFFFL;
        boolean inlineBytes = (slot >>> 59) == 0x10;
        boolean pointsAtBytes =
                offset >= row.getFixedLengthPartSize()
                        && offset % 8 == 0
                        && offset + length <= row.getSizeInBytes();
        if (inlineBytes || pointsAtBytes) {
            return Texts.textOrHex(row.getBinary(index));
        }
        return slot;
    }

    private static Map<String, @Nullable Object> columns(
            RowData row, IntFunction<String> name, IntFunction<@Nullable Object> value) {
        Map<String, @Nullable Object> columns = new LinkedHashMap<>();
        if (row.getRowKind() != RowKind.INSERT) {
            columns.put(JsonRenderer.ROW_KIND, row.getRowKind().shortString());
        }
        for (int i = 0; i < row.getArity(); i++) {
            columns.put(name.apply(i), value.apply(i));
        }
        return columns;
    }

    private static List<@Nullable Object> elements(ArrayData array, LogicalType type) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = 0; i < array.size(); i++) {
            elements.add(typed(getter.getElementOrNull(array, i), type));
        }
        return elements;
    }

    private static Map<@Nullable Object, @Nullable Object> zip(
            List<@Nullable Object> keys, List<@Nullable Object> values) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            map.put(keys.get(i), values.get(i));
        }
        return map;
    }
}
