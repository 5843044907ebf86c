package io.github.flinkdirty.internal.parse;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Field;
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
import org.apache.commons.lang3.ClassUtils;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.jspecify.annotations.Nullable;

/** Finds Flink's schemas within a schema and fits them, and tells what else there is. */
final class Fittings {

    private static final List<String> FLINK_SCHEMAS =
            List.of(
                    "org.apache.flink.formats.",
                    "org.apache.flink.connector.kafka.",
                    "org.apache.flink.api.common.serialization.AbstractDeserializationSchema",
                    "org.apache.flink.api.common.serialization.SimpleStringSchema");

    private final @Nullable Shape shape;
    private final IdentityHashMap<Object, Fitting> fitted = new IdentityHashMap<>();
    private final List<Fitting> fittings = new ArrayList<>();

    /** By the place of their schema among the fittings. They outlive it, for their caches. */
    private final Map<Integer, Object> registries = new HashMap<>();

    private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Memory memory = new Memory();
    private boolean allFlink = true;

    Fittings(@Nullable Shape shape) {
        this.shape = shape;
    }

    /** Fits what has not been fitted yet, and forgets what the schema no longer holds. */
    void fit(Object schema) {
        memory.clear();
        fittings.clear();
        visited.clear();
        visit(schema);
        fitted.keySet().retainAll(visited);
    }

    void beforeMessage() {
        memory.mark();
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

    /**
     * Undoes what the message has done to the schemas that are not Flink's, if that can be done.
     */
    boolean rollBack() {
        return memory.currentValues().noneMatch(this::holdsUnseenSerializer) && memory.rollBack();
    }

    /** One that was created since the last fitting may hold half a record, and has no memory. */
    private boolean holdsUnseenSerializer(Object value) {
        return (isSchema(value) ? List.of(value) : schemasAmong(value))
                .stream()
                        .anyMatch(
                                held ->
                                        held instanceof SerializationSchema
                                                && !visited.contains(held));
    }

    private void visit(Object schema) {
        if (schema instanceof Parser.Isolating || !visited.add(schema)) {
            return;
        }
        allFlink &= isFlink(schema.getClass());
        Fitting fitting = fitted.computeIfAbsent(schema, any -> fittingOf(schema).orElse(null));
        if (fitting != null && fitting != Fitting.NONE) {
            fittings.add(fitting);
        }
        for (Field field : Members.fieldsOf(schema.getClass())) {
            Object value = field.trySetAccessible() ? Members.get(schema, field) : null;
            if (isSchema(value)) {
                visit(requireNonNull(value));
            }
            if (!isFlink(field.getDeclaringClass())) {
                memory.add(schema, field);
                schemasAmong(value).forEach(this::visit);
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

    /** A schema that chooses among others keeps them in a list, an array or a map. */
    private static List<Object> schemasAmong(@Nullable Object value) {
        Collection<?> group =
                value instanceof Map ? ((Map<?, ?>) value).values() : Memory.asGroup(value);
        return group == null
                ? List.of()
                : group.stream().takeWhile(Fittings::isSchema).collect(Collectors.toList());
    }

    /** Connectors have interfaces of their own, all named like Flink's. */
    static boolean isSchema(@Nullable Object value) {
        return value != null
                && ClassUtils.getAllInterfaces(value.getClass()).stream()
                        .anyMatch(
                                type ->
                                        type.getName().endsWith("DeserializationSchema")
                                                || type.getName().endsWith("SerializationSchema"));
    }

    /**
     * The serializers of Flink's formats have no fitting, so they count as a user's do. So do the
     * connector's wrappers around a user's Kafka serializer or deserializer.
     */
    private static boolean isFlink(Class<?> type) {
        return FLINK_SCHEMAS.stream().anyMatch(type.getName()::startsWith)
                && !type.getName().endsWith("erializerWrapper")
                && !(type.getName().contains(".formats.")
                        && SerializationSchema.class.isAssignableFrom(type));
    }
}
