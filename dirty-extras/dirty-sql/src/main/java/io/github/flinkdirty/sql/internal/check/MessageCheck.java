package io.github.flinkdirty.sql.internal.check;

import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.internal.parse.Shape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Compares the values of a message, as they are written, with the table's types.
 *
 * <p>What it finds is held until the format emits a row. Only then is it known whether the message
 * is a delete, or belongs to a table that the format leaves out.
 */
final class MessageCheck {

    private final Syntax syntax;
    private final boolean strict;
    private final Predicate<String> isKey;
    private final @Nullable Shape shape;

    private @Nullable BadRecordException inKey;
    private @Nullable BadRecordException elsewhere;

    MessageCheck(String format, RowType type, Predicate<String> isKey, boolean strict) {
        this.syntax = Syntax.of(format);
        this.strict = strict;
        this.isKey = isKey;
        if (!isChecked(type)) {
            this.shape = null;
        } else if (Syntax.isChangelog(format)) {
            this.shape = envelope(rows(type, false), rows(type, true));
        } else {
            this.shape = rows(type, false);
        }
    }

    /** Null if nothing needs to be looked at. */
    @Nullable Shape shape() {
        return shape;
    }

    void start(byte @Nullable [] message, boolean requireUtf8) {
        inKey = null;
        elsewhere =
                requireUtf8 && message != null && !Literals.isUtf8(ByteBuffer.wrap(message))
                        ? new BadRecordException("The message is not UTF-8.")
                        : null;
    }

    /** Throws what has been found in the message, if it counts for such a row. */
    void judge(RowData row) {
        if (inKey != null) {
            throw inKey;
        } else if (elsewhere != null && !RowCheck.isRetraction(row)) {
            throw elsewhere;
        }
    }

    /** The members of all changelog formats; none uses another's name for something else. */
    private Shape envelope(Shape newRows, Shape oldRows) {
        return new Shape() {
            @Override
            public boolean seesAll() {
                return strict || syntax != Syntax.JSON;
            }

            @Override
            public @Nullable Shape member(String name) {
                switch (name) {
                    case "after":
                    case "data":
                        return newRows;
                    case "before":
                    case "old":
                        return oldRows;
                    default:
                        return name.equals("payload") ? this : null;
                }
            }

            @Override
            public Shape element(int index) {
                return this;
            }
        };
    }

    private Shape rows(RowType type, boolean oldImage) {
        return new RowShape(
                type,
                name -> new Place(name, isKey.test(name), oldImage),
                new Place("", false, oldImage));
    }

    /** Null if nothing in a value of the type needs to be looked at. */
    private @Nullable Shape shapeOf(LogicalType type, Place place) {
        if (!isChecked(type)) {
            return null;
        } else if (type instanceof RowType) {
            return new RowShape((RowType) type, name -> place.at("." + name), place);
        } else if (type.isAnyOf(LogicalTypeRoot.ARRAY, LogicalTypeRoot.MAP)) {
            List<LogicalType> parts = type.getChildren();
            return new ItemsShape(shapeOf(parts.get(parts.size() - 1), place.at("[]")), place);
        }
        return new Shape() {
            @Override
            public void text(String value) {
                if (type instanceof DecimalType && Literals.isHuge(value)) {
                    throw place.fault("has a number that is far too long");
                } else if (strict && Literals.isChanged(value, type, syntax)) {
                    place.report(misfit(type));
                }
            }

            @Override
            public void bytes(ByteBuffer value) {
                if (strict && Literals.isChanged(value, type)) {
                    place.report(type instanceof DecimalType ? misfit(type) : "is not UTF-8");
                }
            }
        };
    }

    private boolean isChecked(LogicalType type) {
        return strict || LogicalTypeChecks.hasNested(type, DecimalType.class::isInstance);
    }

    private static String misfit(LogicalType type) {
        return "has a value that " + type.copy(true).asSummaryString() + " cannot hold unchanged";
    }

    /** A column, or a part of one. */
    private final class Place {
        final String path;
        private final boolean key;
        private final boolean oldImage;

        Place(String path, boolean key, boolean oldImage) {
            this.path = path;
            this.key = key;
            this.oldImage = oldImage;
        }

        Place at(String step) {
            return new Place(path + step, key, oldImage);
        }

        void report(String fault) {
            if (strict && key && inKey == null) {
                inKey = fault(fault);
            } else if (strict && !oldImage && elsewhere == null) {
                elsewhere = fault(fault);
            }
        }

        BadRecordException fault(String fault) {
            return new BadRecordException("The column '" + path + "' " + fault + ".", path);
        }
    }

    private final class RowShape implements Shape {
        private final Map<String, Integer> indexes = new HashMap<>();
        private final List<Place> places = new ArrayList<>();
        private final List<@Nullable Shape> fields = new ArrayList<>();
        private final Place place;

        /** For each field, the number of the last row that had it. */
        private final long[] seenIn;

        private long row;

        RowShape(RowType type, Function<String, Place> placeOf, Place place) {
            this.seenIn = new long[type.getFieldCount()];
            this.place = place;
            for (RowType.RowField field : type.getFields()) {
                Place ofField = placeOf.apply(field.getName());
                indexes.put(field.getName(), fields.size());
                places.add(ofField);
                fields.add(shapeOf(field.getType(), ofField));
            }
        }

        @Override
        public boolean seesAll() {
            return strict || syntax != Syntax.JSON;
        }

        @Override
        public void open() {
            row++;
        }

        @Override
        public @Nullable Shape member(String name) {
            Integer index = indexes.get(name);
            if (index == null) {
                return null;
            } else if (seenIn[index] == row) {
                places.get(index).report("is given twice");
            }
            seenIn[index] = row;
            return fields.get(index);
        }

        /** CSV writes a nested row as a list. In JSON, a list holds rows. */
        @Override
        public @Nullable Shape element(int index) {
            if (syntax != Syntax.CSV) {
                return this;
            } else if (index < fields.size()) {
                return fields.get(index);
            }
            place.report("has more values than fields");
            return null;
        }
    }

    private final class ItemsShape implements Shape {
        private final @Nullable Shape item;
        private final Place place;

        ItemsShape(@Nullable Shape item, Place place) {
            this.item = item;
            this.place = place;
        }

        @Override
        public @Nullable Shape member(String name) {
            return item;
        }

        @Override
        public @Nullable Shape element(int index) {
            return item;
        }

        /** The changelog formats would read it as an empty map. */
        @Override
        public void text(String value) {
            if (syntax == Syntax.JSON) {
                place.report("has a single value in place of a collection");
            }
        }
    }
}
