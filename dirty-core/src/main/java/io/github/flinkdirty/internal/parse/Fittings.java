package io.github.flinkdirty.internal.parse;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.Metric;
import org.jspecify.annotations.Nullable;

/** Finds Flink's schemas within a schema and fits them, and tells what else there is. */
final class Fittings {

    private static final List<String> FLINK_SCHEMAS =
            List.of(
                    "org.apache.flink.formats.",
                    "org.apache.flink.connector.kafka.",
                    "org.apache.flink.api.common.serialization.AbstractDeserializationSchema",
                    "org.apache.flink.api.common.serialization.SimpleStringSchema");

    /** A final field of such a type cannot remember a message. */
    private static final List<Class<?>> IMMUTABLE =
            List.of(String.class, Class.class, Enum.class, TypeInformation.class);

    /** Nor can these, shaded or not, and they are what is dear to make anew. */
    private static final Set<String> JSON_MAPPERS =
            Set.of("ObjectMapper", "ObjectReader", "JsonMapper", "JsonFactory", "Gson");

    private final @Nullable Shape shape;
    private final Set<Object> fitted = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Fitting> fittings = new ArrayList<>();

    /** By the place of their schema among the fittings. They outlive it, for their caches. */
    private final Map<Integer, Object> registries = new HashMap<>();

    private boolean allFlink = true;
    private boolean mayHoldState;

    Fittings(@Nullable Shape shape) {
        this.shape = shape;
    }

    /** Fits what has not been fitted yet. */
    void fit(Object schema) {
        visit(schema, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    /** Forgets the schema, whose copy comes next. */
    void clear() {
        fitted.clear();
        fittings.clear();
    }

    void beforeMessage() {
        for (int i = 0; i < fittings.size(); i++) {
            fittings.get(i).beforeMessage();
        }
    }

    void afterMessage() throws IOException {
        for (int i = 0; i < fittings.size(); i++) {
            fittings.get(i).afterMessage();
        }
    }

    boolean isAllFlink() {
        return allFlink;
    }

    boolean mayHoldState() {
        return mayHoldState;
    }

    private void visit(Object schema, Set<Object> visited) {
        if (schema instanceof Parser.Isolating || !visited.add(schema)) {
            return;
        }
        allFlink &= isFlink(schema.getClass());
        if (!fitted.contains(schema)) {
            fittingOf(schema)
                    .ifPresent(
                            fitting -> {
                                fitted.add(schema);
                                fittings.add(fitting);
                            });
        }
        for (Field field : Members.fieldsOf(schema.getClass())) {
            Object value = field.trySetAccessible() ? Members.get(schema, field) : null;
            if (value instanceof DeserializationSchema) {
                visit(value, visited);
            } else if (!isFlink(field.getDeclaringClass())) {
                mayHoldState |= canRemember(field);
                schemasAmong(value).forEach(held -> visit(held, visited));
            }
        }
    }

    private Optional<Fitting> fittingOf(Object schema) {
        if (Members.isA(schema, AvroFitting.SCHEMA)) {
            int place = fittings.size();
            return Optional.of(
                    new AvroFitting(
                            schema, shape, own -> registries.computeIfAbsent(place, any -> own)));
        }
        return JacksonFitting.fit(schema, shape) ? Optional.of(Fitting.NONE) : Optional.empty();
    }

    /** A schema that chooses among others keeps them in a list or a map. */
    private static List<Object> schemasAmong(@Nullable Object value) {
        Object group = value instanceof Map ? ((Map<?, ?>) value).values() : value;
        return group instanceof Collection
                ? ((Collection<?>) group)
                        .stream()
                                .takeWhile(DeserializationSchema.class::isInstance)
                                .collect(Collectors.toList())
                : List.of();
    }

    private static boolean canRemember(Field field) {
        Class<?> type = field.getType();
        boolean constant =
                Modifier.isFinal(field.getModifiers())
                        && (type.isPrimitive()
                                || IMMUTABLE.stream().anyMatch(it -> it.isAssignableFrom(type)));
        return !constant
                && !Metric.class.isAssignableFrom(type)
                && !DeserializationSchema.class.isAssignableFrom(type)
                && !JSON_MAPPERS.contains(type.getSimpleName());
    }

    private static boolean isFlink(Class<?> type) {
        return FLINK_SCHEMAS.stream().anyMatch(type.getName()::startsWith);
    }
}
