package io.github.flinkdirty.internal.parse;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.Metric;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a user's schemas, as they were before the current message. Putting them back keeps
 * what a schema has learnt from good messages, such as the names of columns, which a fresh copy
 * would lose.
 */
final class Memory {

    private static final List<Class<?>> VALUES =
            List.of(
                    String.class,
                    Boolean.class,
                    Character.class,
                    Integer.class,
                    Long.class,
                    Double.class,
                    Class.class,
                    Enum.class,
                    Charset.class,
                    Pattern.class,
                    DateTimeFormatter.class,
                    TypeInformation.class,
                    Metric.class);

    /** They keep nothing of a message, shaded or not. */
    private static final Set<String> JSON_MAPPERS =
            Set.of("ObjectMapper", "ObjectReader", "JsonMapper", "JsonFactory", "Gson");

    /** A larger group is known by its size alone, so that a cache costs no time. */
    private static final int MAX_COMPARED = 64;

    private final List<Slot> slots = new ArrayList<>();
    private boolean hasClosedField;

    void clear() {
        slots.clear();
        hasClosedField = false;
    }

    void add(Object schema, Field field) {
        if (field.trySetAccessible()) {
            slots.add(new Slot(schema, field));
        } else {
            hasClosedField = true;
        }
    }

    void mark() {
        for (int i = 0; i < slots.size(); i++) {
            slots.get(i).mark();
        }
    }

    /** What the fields hold now, but for null. */
    Stream<Object> currentValues() {
        return slots.stream()
                .flatMap(slot -> Stream.ofNullable(Members.get(slot.schema, slot.field)));
    }

    /** Returns false, and changes nothing, if a field holds an object that may have changed. */
    boolean rollBack() {
        if (hasClosedField || !slots.stream().allMatch(Slot::isIntact)) {
            return false;
        }
        slots.forEach(Slot::restore);
        return true;
    }

    private static boolean isValue(@Nullable Object value) {
        return value == null
                || VALUES.stream().anyMatch(type -> type.isInstance(value))
                || JSON_MAPPERS.contains(value.getClass().getSimpleName())
                || value.getClass().getPackageName().endsWith(".kafka.common.serialization")
                || Fittings.isSchema(value)
                || (value instanceof Map.Entry
                        && isValue(((Map.Entry<?, ?>) value).getKey())
                        && isValue(((Map.Entry<?, ?>) value).getValue()));
    }

    static @Nullable Collection<?> asGroup(@Nullable Object value) {
        if (value instanceof Object[]) {
            return Arrays.asList((Object[]) value);
        } else if (value instanceof Map) {
            return ((Map<?, ?>) value).entrySet();
        }
        return value instanceof Collection ? (Collection<?>) value : null;
    }

    private static long fingerprint(Collection<?> group) {
        long print = group.size();
        if (print <= MAX_COMPARED) {
            for (Object member : group) {
                print = 31 * print + Objects.hashCode(member);
            }
        }
        return print;
    }

    private static final class Slot {
        private final Object schema;
        private final Field field;
        private @Nullable Object value;
        private long fingerprint;

        Slot(Object schema, Field field) {
            this.schema = schema;
            this.field = field;
        }

        void mark() {
            value = Members.get(schema, field);
            Collection<?> group = asGroup(value);
            fingerprint = group == null ? 0 : fingerprint(group);
        }

        boolean isIntact() {
            Collection<?> group = asGroup(value);
            return group == null
                    ? field.getType().isPrimitive() || isValue(value)
                    : fingerprint(group) == fingerprint && group.stream().allMatch(Memory::isValue);
        }

        /** A schema that has been created on first use stays, so that it can be fitted. */
        void restore() {
            boolean created = value == null && Fittings.isSchema(Members.get(schema, field));
            if (!created && !Modifier.isFinal(field.getModifiers())) {
                Members.set(schema, field, value);
            }
        }
    }
}
