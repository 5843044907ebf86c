package io.github.flinkdirty.sql.internal.jdbc;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.text.Collator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Compares the rows of a table. */
final class RowValues implements Serializable {

    private static final long serialVersionUID = 1L;

    /** A collator takes a lock for each comparison. */
    private static final ThreadLocal<Collator> BASE_LETTERS =
            ThreadLocal.withInitial(
                    () -> {
                        Collator collator = Collator.getInstance(Locale.ROOT);
                        collator.setStrength(Collator.PRIMARY);
                        collator.setDecomposition(Collator.CANONICAL_DECOMPOSITION);
                        return collator;
                    });

    private final List<RowData.FieldGetter> columns = new ArrayList<>();
    private final int[] keyColumns;

    /** Negative if the table has none. */
    private final int versionColumn;

    RowValues(RowType type, int[] keyColumns, @Nullable String version) {
        this.keyColumns = keyColumns;
        this.versionColumn = version == null ? -1 : type.getFieldIndex(version);
        for (int i = 0; i < type.getFieldCount(); i++) {
            columns.add(RowData.createFieldGetter(type.getTypeAt(i).copy(true), i));
        }
    }

    /** Equal for rows with the same primary key. */
    Object keyOf(RowData row) {
        List<@Nullable Object> key = new ArrayList<>(keyColumns.length);
        for (int column : keyColumns) {
            key.add(valueOf(row, column));
        }
        return key;
    }

    /** Whether the row cannot replace the other: its version is less, or it has none. */
    @SuppressWarnings("unchecked") // Each type that a version may have compares with itself.
    boolean isStale(RowData row, RowData other) {
        if (versionColumn < 0) {
            return false;
        }
        Comparable<Object> version = (Comparable<Object>) valueOf(row, versionColumn);
        Object others = valueOf(other, versionColumn);
        return version == null || (others != null && version.compareTo(others) < 0);
    }

    /**
     * Whether the row has a value that an update of another gives up. Any column but the version
     * may be unique.
     */
    boolean takesFreedValue(RowData row, RowData before, RowData after) {
        for (int column = 0; column < columns.size(); column++) {
            Object old = valueOf(before, column);
            if (old != null
                    && column != versionColumn
                    && !old.equals(valueOf(after, column))
                    && mayCollide(old, valueOf(row, column))) {
                return true;
            }
        }
        return false;
    }

    /** MySQL's collations ignore case and accents, and the older ones trailing spaces. */
    private static boolean mayCollide(Object value, @Nullable Object other) {
        if (!(value instanceof StringData) || other == null) {
            return value.equals(other);
        }
        String one = value.toString().stripTrailing();
        String another = other.toString().stripTrailing();
        return (isAscii(one) && isAscii(another))
                ? one.equalsIgnoreCase(another)
                : BASE_LETTERS.get().equals(one, another);
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(c -> c < 128);
    }

    private @Nullable Object valueOf(RowData row, int column) {
        Object value = columns.get(column).getFieldOrNull(row);
        return value instanceof byte[] ? ByteBuffer.wrap((byte[]) value) : value;
    }
}
