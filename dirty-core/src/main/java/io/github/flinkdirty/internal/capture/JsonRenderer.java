package io.github.flinkdirty.internal.capture;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Writes the values of one record as JSON. It reads fields, not getters, so user code cannot fail
 * or have effects, and it marks where it stops: at a cycle, at a depth of 32, after a million
 * values.
 */
final class JsonRenderer {

    private static final int MAX_DEPTH = 32;
    private static final int MAX_VALUES = 1_000_000;

    /** Types whose own text says more than their fields, or whose fields are closed to us. */
    private static final Pattern SELF_DESCRIBING =
            Pattern.compile(
                    "(java|javax|jdk|sun|com\\.sun|org\\.apache\\.avro|org\\.apache\\.flink\\.table\\.data|com\\.google\\.protobuf)\\..*");

    private static final ClassValue<Optional<List<Field>>> FIELDS =
            new ClassValue<>() {
                @Override
                protected Optional<List<Field>> computeValue(Class<?> type) {
                    return fieldsOf(type);
                }
            };

    private final JsonGenerator json;
    private final Set<Object> path = Collections.newSetFromMap(new IdentityHashMap<>());
    private int values;
    private boolean showsNames = true;

    JsonRenderer(JsonGenerator json) {
        this.json = json;
    }

    /**
     * Returns whether every value stands under its own name or position. If not, masking by name
     * cannot tell where the secret is.
     */
    boolean render(Object record, @Nullable TypeInformation<?> type)
            throws IOException, ReflectiveOperationException {
        write(
                ForeignTypes.familyOf(record).equals(ForeignTypes.TABLE_ROW)
                        ? TableValues.toJava(record, type)
                        : record);
        return showsNames;
    }

    private void write(@Nullable Object value) throws IOException, ReflectiveOperationException {
        values++;
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Boolean) {
            json.writeBoolean((Boolean) value);
        } else if (value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte
                || value instanceof Double
                || value instanceof Float
                || value instanceof BigDecimal
                || value instanceof BigInteger) {
            json.writeObject(value);
        } else {
            String text = Scalars.textOf(value);
            if (text != null) {
                json.writeString(text);
            } else if (path.size() >= MAX_DEPTH || values > MAX_VALUES) {
                json.writeString(nameless("<cut>"));
            } else if (!path.add(value)) {
                json.writeString("<cycle>");
            } else {
                writeStructure(value);
                path.remove(value);
            }
        }
    }

    private void writeStructure(Object value) throws IOException, ReflectiveOperationException {
        if (value instanceof Row) {
            writeRow((Row) value);
        } else if (value instanceof Map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                Object key = entry.getKey();
                String name = key == null ? "null" : Scalars.textOf(key);
                writeField(name == null ? nameless(key) : name, entry.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof Collection) {
            Object[] elements = ((Collection<?>) value).toArray();
            writeArray(elements.length, i -> elements[i]);
        } else if (value.getClass().isArray()) {
            writeArray(Array.getLength(value), i -> Array.get(value, i));
        } else if (value instanceof Optional) {
            write(((Optional<?>) value).orElse(null));
        } else {
            writeByFamily(value);
        }
    }

    private void writeByFamily(Object value) throws IOException, ReflectiveOperationException {
        switch (ForeignTypes.familyOf(value)) {
            case ForeignTypes.AVRO_RECORD:
                write(SchemaRecords.ofAvro(value));
                break;
            case ForeignTypes.PROTOBUF_MESSAGE:
                write(SchemaRecords.ofProtobuf(value));
                break;
            case ForeignTypes.JACKSON_TREE:
            case ForeignTypes.GSON_TREE:
                String tree = value.toString();
                // Jackson's missing node has no text.
                json.writeRawValue(tree.isEmpty() ? "null" : tree);
                break;
            case ForeignTypes.TABLE_ROW:
            case ForeignTypes.TABLE_ARRAY:
            case ForeignTypes.TABLE_MAP:
            case ForeignTypes.TABLE_DECIMAL:
                writeTableData(value);
                break;
            default:
                writeObject(value);
        }
    }

    private void writeTableData(Object value) throws IOException, ReflectiveOperationException {
        Object plain = TableValues.toJava(value, null);
        if (plain == value) {
            // Its fields, if it shows any, are those of the container and not its columns.
            showsNames = false;
            writeObject(value);
        } else {
            write(plain);
        }
    }

    private void writeRow(Row row) throws IOException, ReflectiveOperationException {
        Set<String> names = row.getFieldNames(true);
        json.writeStartObject();
        if (row.getKind() != RowKind.INSERT) {
            writeField(TableValues.ROW_KIND, row.getKind().shortString());
        }
        if (names == null) {
            for (int i = 0; i < row.getArity(); i++) {
                writeField("f" + i, row.getField(i));
            }
        } else {
            for (String name : names) {
                writeField(name, row.getField(name));
            }
        }
        json.writeEndObject();
    }

    private void writeObject(Object value) throws IOException, ReflectiveOperationException {
        Optional<List<Field>> fields = FIELDS.get(value.getClass());
        if (fields.isEmpty()) {
            json.writeString(nameless(value));
            return;
        }
        // Generic records keep their cells in an Object[], and CSV records can be iterated.
        showsNames &= !(value instanceof Iterable);
        json.writeStartObject();
        for (Field field : fields.get()) {
            showsNames &= field.getType() != Object[].class;
            writeField(field.getName(), field.get(value));
        }
        json.writeEndObject();
    }

    private void writeArray(int length, IntFunction<@Nullable Object> element)
            throws IOException, ReflectiveOperationException {
        json.writeStartArray();
        for (int i = 0; i < length; i++) {
            write(element.apply(i));
        }
        json.writeEndArray();
    }

    private void writeField(String name, @Nullable Object value)
            throws IOException, ReflectiveOperationException {
        json.writeFieldName(name);
        write(value);
    }

    private String nameless(@Nullable Object value) {
        showsNames = false;
        return String.valueOf(value);
    }

    private static Optional<List<Field>> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            if (level == Object.class || level.getName().equals("java.lang.Record")) {
                break;
            }
            if (SELF_DESCRIBING.matcher(level.getName()).matches()) {
                return Optional.empty();
            }
            fields.addAll(
                    0,
                    Arrays.stream(level.getDeclaredFields())
                            .filter(JsonRenderer::isData)
                            .collect(Collectors.toList()));
        }
        return Optional.of(fields);
    }

    private static boolean isData(Field field) {
        return (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                && !field.isSynthetic()
                && field.trySetAccessible();
    }
}
