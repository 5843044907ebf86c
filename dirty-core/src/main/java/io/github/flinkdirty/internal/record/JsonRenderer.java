package io.github.flinkdirty.internal.record;

import io.github.flinkdirty.internal.record.TableValues.Guessed;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Writes the values of one record as JSON. It reads fields, not getters, so user code cannot fail
 * or have effects, and it marks where it stops: at a cycle, at a depth of 32, after a million
 * values. Where the declared type would have a value read back as another, it adds {@link Notes}.
 */
final class JsonRenderer {

    /** The key under which a row shows its kind, unless that is an insert. */
    static final String ROW_KIND = "$kind";

    private static final int MAX_DEPTH = 32;
    private static final int MAX_VALUES = 1_000_000;

    private final JsonGenerator json;
    private final Layouts layouts;
    private final List<Object> path = new ArrayList<>();
    private final Notes notes = new Notes();
    private int values;
    private boolean showsNames = true;

    JsonRenderer(JsonGenerator json, Layouts layouts) {
        this.json = json;
        this.layouts = layouts;
    }

    /** See {@link RecordType#write}. */
    boolean render(Object record, Declared declared)
            throws IOException, ReflectiveOperationException {
        write(record, declared);
        return showsNames;
    }

    private void write(@Nullable Object value, Declared place)
            throws IOException, ReflectiveOperationException {
        values++;
        if (value == null) {
            json.writeNull();
            return;
        }
        // A guard may be handed another record than its input.
        Declared declared = place.boxed.isInstance(value) ? place : Declared.UNKNOWN;
        if (value instanceof String) {
            noteClass(String.class, declared);
            json.writeString((String) value);
            return;
        } else if (value instanceof Boolean
                || value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte
                || value instanceof Double
                || value instanceof Float
                || value instanceof BigDecimal
                || value instanceof BigInteger) {
            noteClass(value.getClass(), declared);
            json.writeObject(value);
            return;
        }
        String text = Scalars.textOf(value);
        if (text != null) {
            noteClass(Scalars.classOf(value, declared.type), declared);
            if (Scalars.isGarbled(value, text)) {
                notes.add(Notes.UNREADABLE + "text that is not UTF-8");
            } else if (place.type == String.class) {
                notes.add(Notes.UNREADABLE + "of another class than the declared String");
            } else if (JdkDates.isLocal(value, text)) {
                notes.addZone();
            }

            json.writeString(text);
        } else if (path.size() >= MAX_DEPTH || values > MAX_VALUES) {
            json.writeString(nameless("<cut>"));
        } else if (isOnThePath(value)) {
            json.writeString("<cycle>");
        } else {
            path.add(value);
            writeStructure(value, declared);
            path.remove(path.size() - 1);
        }
    }

    /** The path is short, and the first identity hash of an object costs more than this walk. */
    @SuppressWarnings("ReferenceEquality")
    private boolean isOnThePath(Object value) {
        for (int i = 0; i < path.size(); i++) {
            if (path.get(i) == value) {
                return true;
            }
        }
        return false;
    }

    private void writeStructure(Object value, Declared declared)
            throws IOException, ReflectiveOperationException {
        if (value instanceof Row) {
            writeRow((Row) value, declared);
        } else if (value instanceof Map) {
            writeMap((Map<?, ?>) value, declared);
        } else if (value instanceof Collection) {
            Object[] elements = ((Collection<?>) value).toArray();
            writeArray(elements.length, i -> elements[i], noteContainer(value, declared));
        } else if (value.getClass().isArray()) {
            writeArray(
                    Array.getLength(value),
                    value instanceof Object[]
                            ? i -> ((Object[]) value)[i]
                            : i -> Array.get(value, i),
                    noteHolder(value.getClass(), declared));
        } else if (value instanceof Optional) {
            noteClass(Optional.class, declared);
            write(((Optional<?>) value).orElse(null), Declared.UNKNOWN);
        } else {
            writeByFamily(value, declared);
        }
    }

    private void writeByFamily(Object value, Declared declared)
            throws IOException, ReflectiveOperationException {
        switch (ForeignTypes.familyOf(value)) {
            case ForeignTypes.AVRO_RECORD:
                write(SchemaRecords.ofAvro(value), Declared.UNKNOWN);
                break;
            case ForeignTypes.PROTOBUF_MESSAGE:
                write(SchemaRecords.ofProtobuf(value), Declared.UNKNOWN);
                break;
            case ForeignTypes.JACKSON_TREE:
            case ForeignTypes.GSON_TREE:
                noteClass(value.getClass(), declared);
                String tree = value.toString();
                // Jackson's missing node has no text.
                json.writeRawValue(tree.isEmpty() ? "null" : tree);
                break;
            case ForeignTypes.TABLE_ROW:
            case ForeignTypes.TABLE_ARRAY:
            case ForeignTypes.TABLE_MAP:
            case ForeignTypes.TABLE_DECIMAL:
                writeTableData(value, declared);
                break;
            default:
                writeObject(value, declared);
        }
    }

    private void writeTableData(Object value, Declared declared)
            throws IOException, ReflectiveOperationException {
        Object plain = TableValues.toJava(value, declared.schema);
        if (plain == value) {
            // Its fields, if it shows any, are those of the container and not its columns.
            showsNames = false;
            writeObject(value, Declared.UNKNOWN);
        } else if (plain instanceof Guessed) {
            startObject();
            notes.add(Notes.UNREADABLE + "a binary row whose type was not known");
            writeEntries(((Guessed) plain).columns, Declared.UNKNOWN);
            endObject();
        } else {
            write(plain, Declared.UNKNOWN);
        }
    }

    private void writeMap(Map<?, ?> map, Declared declared)
            throws IOException, ReflectiveOperationException {
        startObject();
        writeEntries(map, noteContainer(map, declared));
        endObject();
    }

    private void writeEntries(Map<?, ?> map, Declared declared)
            throws IOException, ReflectiveOperationException {
        Declared keys = declared.part(0);
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            Object key = entry.getKey();
            String name = key == null ? "null" : Scalars.textOf(key);
            if (key == null) {
                notes.add(Notes.UNREADABLE + "a map with a null key");
            } else if (name != null && Scalars.isGarbled(key, name)) {
                notes.add(Notes.UNREADABLE + "a map with a key that is not UTF-8");
            } else if (declared.isKnown()
                    && !(key instanceof String)
                    && Scalars.classOf(key, keys.type) != keys.type) {
                notes.add(Notes.UNREADABLE + "a map with keys of a class that is not declared");
            } else if (name != null && JdkDates.isLocal(key, name)) {
                notes.addZone();
            }
            writeField(name == null ? nameless(key) : name, entry.getValue(), declared.part(1));
        }
    }

    private void writeRow(Row row, Declared declared)
            throws IOException, ReflectiveOperationException {
        Set<String> names = row.getFieldNames(true);
        startObject();
        if (row.getKind() != RowKind.INSERT) {
            writeField(ROW_KIND, row.getKind().shortString(), Declared.UNKNOWN);
        }
        if (names == null) {
            List<Declared> cells = new ArrayList<>(declared.fields.values());
            for (int i = 0; i < row.getArity(); i++) {
                writeField(
                        "f" + i,
                        row.getField(i),
                        i < cells.size() ? cells.get(i) : Declared.UNKNOWN);
            }
        } else {
            for (String name : names) {
                writeField(
                        name,
                        row.getField(name),
                        declared.fields.getOrDefault(name, Declared.UNKNOWN));
            }
        }
        endObject();
    }

    private void writeObject(Object value, Declared declared)
            throws IOException, ReflectiveOperationException {
        Class<?> type = value.getClass();
        Optional<List<Field>> fields = Fields.of(type);
        if (fields.isEmpty()) {
            json.writeString(nameless(value));
            return;
        }
        // Generic records keep their cells in an Object[], and CSV records can be iterated.
        showsNames &= !(value instanceof Iterable);
        startObject();
        if (declared.isKnown() ? declared.type != type : mayBeASubclass(type)) {
            json.writeStringField(Notes.CLASS, type.getName());
        }
        Declared[] places = layouts.of(declared, type, fields.get());
        for (int i = 0; i < places.length; i++) {
            Field field = fields.get().get(i);
            showsNames &= field.getType() != Object[].class;
            writeField(field.getName(), field.get(value), places[i]);
        }
        endObject();
    }

    private static boolean mayBeASubclass(Class<?> type) {
        Class<?> parent = type.getSuperclass();
        return parent != null && !Fields.isBase(parent) && parent != Tuple.class;
    }

    private void writeArray(int length, IntFunction<@Nullable Object> element, Declared declared)
            throws IOException, ReflectiveOperationException {
        Declared elements = declared.part(0);
        json.writeStartArray();
        for (int i = 0; i < length; i++) {
            notes.enter(i);
            write(element.apply(i), elements);
            notes.leave();
        }
        json.writeEndArray();
    }

    private void writeField(String name, @Nullable Object value, Declared declared)
            throws IOException, ReflectiveOperationException {

        json.writeFieldName(name);
        notes.enter(name);
        write(value, declared);
        notes.leave();
    }

    private void startObject() throws IOException {
        json.writeStartObject();
        notes.startObject();
    }

    private void endObject() throws IOException {
        notes.endObject(json);
        json.writeEndObject();
    }

    private Declared noteContainer(Object container, Declared declared) {
        Declared actual = noteHolder(Containers.classOf(container, declared.type), declared);
        if (Containers.hasComparator(container)) {
            notes.add(Notes.UNREADABLE + "sorted by a comparator");
        }
        return actual;
    }

    /** Returns the place from which the parts of an array or container take their types. */
    private Declared noteHolder(Class<?> actual, Declared declared) {
        noteClass(actual, declared);
        return declared.holding(actual);
    }

    private void noteClass(Class<?> actual, Declared declared) {
        if (declared.isKnown() && actual != declared.boxed) {
            notes.add(actual.getName());
        }
    }

    private String nameless(@Nullable Object value) {
        showsNames = false;
        return String.valueOf(value);
    }
}
