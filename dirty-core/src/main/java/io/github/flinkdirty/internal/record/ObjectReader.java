package io.github.flinkdirty.internal.record;

import io.github.flinkdirty.failure.BadRecordException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.RowUtils;
import org.jspecify.annotations.Nullable;
import org.objenesis.ObjenesisStd;

/**
 * Makes the value that {@link JsonRenderer} has written, or refuses with a {@link
 * BadRecordException}.
 *
 * <p>Whoever can write to a store can name a class in a payload. So a named class is made only if
 * it is a plain value or collection, or extends a class of the job's own that is declared there.
 */
final class ObjectReader {

    private final ClassLoader userCode;

    /** Without its cache, which goes by the names of classes. */
    private final ObjenesisStd objenesis = new ObjenesisStd(false);

    private final Map<Class<?>, Boolean> fieldsTellAll = new HashMap<>();

    ObjectReader(ClassLoader userCode) {
        this.userCode = userCode;
    }

    @Nullable Object read(Node node, Declared declared) {
        try {
            return node.isNull() ? nothing(node, declared) : value(node, narrow(node, declared));
        } catch (BadRecordException e) {
            throw e;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            throw node.refusal(
                    "could not be made as " + declared.type.getTypeName() + ": " + cause);
        }
    }

    private @Nullable Object nothing(Node node, Declared declared) {
        Class<?> type = narrow(node, declared).type;
        if (type.isPrimitive()) {
            throw node.refusal("is null, which " + type + " cannot be");
        } else if (type == Optional.class || ForeignTypes.isJsonTree(type)) {
            throw node.refusal("is of " + type.getName() + ", in which null has two meanings");
        }
        return null;
    }

    private Object value(Node node, Declared declared) throws ReflectiveOperationException {
        Class<?> type = declared.boxed;
        if (ScalarReader.reads(type)) {
            return ScalarReader.read(node, type);
        } else if (type.isArray()) {
            return array(node, declared);
        } else if (type == Row.class) {
            return row(node, declared);
        } else if (Containers.madeFor(type) != null) {
            return container(node, declared);
        }
        switch (ForeignTypes.familyOfClass(type)) {
            case ForeignTypes.TABLE_ROW:
                return TableReader.read(node, declared.schema);
            case ForeignTypes.AVRO_RECORD:
                return AvroReader.read(node, declared);
            default:
                return object(node, declared);
        }
    }

    /** Takes the class that the payload names, if it names one. */
    private Declared narrow(Node node, Declared declared) {
        if (node.note == null
                || node.note.startsWith(Notes.UNREADABLE)
                || declared.type.isPrimitive()) {
            return declared;
        }
        return declared.holding(load(node.note, node, declared));
    }

    private Class<?> load(String name, Node node, Declared declared) {
        Class<?> named;
        try {
            named = Class.forName(name, false, userCode);
        } catch (ClassNotFoundException | LinkageError e) {
            throw node.refusal("was of the class " + name + ", which the job does not have");
        }
        if (!declared.type.isAssignableFrom(named)) {
            throw node.refusal(
                    "was of the class " + name + ", which is no " + declared.type.getTypeName());
        }
        Class<?> made = baseOf(named);
        if (isOfTheJdk(baseOf(declared.type))
                && !(made.isPrimitive()
                        || made == Object.class
                        || ScalarReader.reads(made)
                        || Containers.madeFor(made) != null)) {
            throw node.refusal(
                    "was of the class "
                            + name
                            + ", which is not made where only "
                            + declared.type.getTypeName()
                            + " is declared");
        }
        return named;
    }

    private Object array(Node node, Declared declared) {
        Object array = Array.newInstance(declared.type.getComponentType(), node.asArray().size());
        int index = 0;
        for (Node element : node.asArray()) {
            Array.set(array, index++, read(element, declared.part(0)));
        }
        return array;
    }

    @SuppressWarnings("unchecked") // A new and empty one takes any element.
    private Object container(Node node, Declared declared) throws ReflectiveOperationException {
        if (Containers.isSorted(declared.type) && !node.mayHaveNote()) {
            throw node.refusal("is sorted, and may have had a comparator");
        }
        Object container =
                Objects.requireNonNull(Containers.madeFor(declared.type))
                        .getConstructor()
                        .newInstance();
        if (container instanceof Collection) {
            for (Node element : node.asArray()) {
                if (!((Collection<@Nullable Object>) container)
                        .add(read(element, declared.part(0)))) {
                    throw element.refusal("is in its set twice");
                }
            }
            return container;
        }
        Map<Object, @Nullable Object> map = (Map<Object, @Nullable Object>) container;
        Class<?> keys = declared.part(0).type;
        if (keys == Object.class
                && (node.note != null
                        || node.asObject().values().stream()
                                .anyMatch(member -> member.note != null))) {
            // A writer that made a note here has known the type, and would have noted other keys.
            keys = String.class;
        }
        for (Node member : node.asObject().values()) {
            if (!ScalarReader.reads(keys)) {
                throw node.refusal("has keys of " + keys.getTypeName() + ", which cannot be read");
            }
            Object key = ScalarReader.read(member.key(), keys);
            if (map.containsKey(key)) {
                throw member.refusal("is given twice");
            }
            map.put(key, read(member, declared.part(1)));
        }
        return map;
    }

    private Row row(Node node, Declared declared) {
        RowKind kind = node.takeRowKind();
        if (declared.fields.isEmpty() && !node.asObject().isEmpty()) {
            throw node.refusal("is a Row whose fields are not declared, as by Types.ROW_NAMED");
        }
        List<String> names = new ArrayList<>(declared.fields.keySet());
        // A row that no serializer has copied yet does not know its names.
        boolean byPosition = node.asObject().containsKey("f0") && !names.contains("f0");
        List<Node> cells =
                node.exactly(
                        byPosition
                                ? IntStream.range(0, names.size())
                                        .mapToObj(i -> "f" + i)
                                        .collect(Collectors.toList())
                                : names,
                        "the row");
        @Nullable Object[] values = new Object[names.size()];
        LinkedHashMap<String, Integer> positions = new LinkedHashMap<>();
        for (Map.Entry<String, Declared> field : declared.fields.entrySet()) {
            int position = positions.size();
            values[position] = read(cells.get(position), field.getValue());
            positions.put(field.getKey(), position);
        }
        return RowUtils.createRowWithNamedPositions(kind, values, positions);
    }

    private Object object(Node node, Declared place) throws ReflectiveOperationException {
        Node named = node.takeClass();
        Declared declared =
                named == null ? place : place.holding(load(named.asText(), node, place));
        Class<?> type = declared.type;
        if (type == Object.class
                || (Modifier.isAbstract(type.getModifiers())
                        && ForeignTypes.familyOfClass(type).isEmpty())) {
            throw node.mismatch(
                    "is declared as "
                            + type.getName()
                            + ", and the payload does not name its class");
        } else if (Fields.of(type).isEmpty()
                || Containers.isContainer(type)
                || !ForeignTypes.familyOfClass(type).isEmpty()
                || !fieldsTellAll.computeIfAbsent(type, Fields::tellAll)) {
            throw node.refusal("is of " + type.getName() + ", which cannot be made from JSON");
        }
        List<Field> fields = Fields.of(type).get();
        List<Node> members =
                node.exactly(
                        fields.stream().map(Field::getName).collect(Collectors.toList()),
                        type.getName());
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = read(members.get(i), declared.field(type, fields.get(i)));
        }
        if (type.getSuperclass() != Object.class && Fields.isBase(type.getSuperclass())) {
            return javaRecord(type, fields, values, members);
        }
        Object object = blank(type);
        for (int i = 0; i < values.length; i++) {
            fields.get(i).set(object, values[i]);
        }
        return object;
    }

    /** Only its constructor can set a record's fields, and that may change what it is given. */
    private static Object javaRecord(
            Class<?> type, List<Field> fields, @Nullable Object[] values, List<Node> members)
            throws ReflectiveOperationException {
        Constructor<?> canonical =
                type.getDeclaredConstructor(
                        fields.stream().map(Field::getType).toArray(Class<?>[]::new));
        canonical.setAccessible(true);
        Object record = canonical.newInstance(values);
        for (int i = 0; i < values.length; i++) {
            if (!Objects.deepEquals(values[i], fields.get(i).get(record))) {
                throw members.get(i).refusal("is changed by the constructor of " + type.getName());
            }
        }
        return record;
    }

    /** As Flink's serializers make it: by its plain constructor, or without any. */
    private Object blank(Class<?> type) throws ReflectiveOperationException {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0 && constructor.trySetAccessible()) {
                return constructor.newInstance();
            }
        }
        return objenesis.newInstance(type);
    }

    private static Class<?> baseOf(Class<?> type) {
        return type.isArray() ? baseOf(type.getComponentType()) : type;
    }

    private static boolean isOfTheJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }
}
