package io.github.flinkdirty.internal.parse;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.failure.DirtyHandlingException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Reaches into Flink's formats and connectors, which have no hooks, and which come with Avro and
 * Kafka under two package names. A member that is missing fails the task: the format would run
 * without its checks.
 */
@Internal
public final class Members {

    private Members() {}

    /** Whether the object's class has this name, or extends one that has. */
    public static boolean isA(Object object, String className) {
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(className)) {
                return true;
            }
        }
        return false;
    }

    /** The value of a field, which is not null. */
    public static Object get(Object owner, String name) {
        Object value = get(owner, field(owner, name));
        if (value == null) {
            throw unknown(owner.getClass(), name, null);
        }
        return value;
    }

    static @Nullable Object get(Object owner, Field field) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw unknown(owner.getClass(), field.getName(), e);
        }
    }

    /** Sets a field, final or not. */
    public static void set(Object owner, String name, Object value) {
        set(owner, field(owner, name), value);
    }

    static void set(Object owner, Field field, @Nullable Object value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException | IllegalArgumentException e) {
            throw unknown(owner.getClass(), field.getName(), e);
        }
    }

    static Field field(Object owner, String name) {
        return fieldsOf(owner.getClass()).stream()
                .filter(field -> isFlinks(field) && field.getName().equals(name))
                .filter(Field::trySetAccessible)
                .findFirst()
                .orElseThrow(() -> unknown(owner.getClass(), name, null));
    }

    /** All that an instance has. */
    static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            Arrays.stream(level.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .forEach(fields::add);
        }
        return fields;
    }

    /** A method that the class declares or inherits, whatever its access. */
    public static Method method(Class<?> type, String name, Class<?>... parameters) {
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            for (Method method : level.getDeclaredMethods()) {
                if (method.getName().equals(name)
                        && Arrays.equals(method.getParameterTypes(), parameters)
                        && method.trySetAccessible()) {
                    return method;
                }
            }
        }
        throw unknown(type, name, null);
    }

    /** Calls a method that takes nothing and gives something. */
    public static Object call(Object owner, String name) {
        return requireNonNull(invoke(method(owner.getClass(), name), owner));
    }

    /** Calls a method that is not expected to throw. */
    public static @Nullable Object invoke(
            Method method, @Nullable Object owner, @Nullable Object... arguments) {
        try {
            return method.invoke(owner, arguments);
        } catch (ReflectiveOperationException e) {
            throw new DirtyHandlingException("The format failed in " + method + ".", e);
        }
    }

    /** A class beside the given one, shaded as that is. */
    static Class<?> sibling(Class<?> type, String simpleName) {
        try {
            return Class.forName(
                    type.getPackageName() + "." + simpleName, true, type.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw unknown(type, simpleName, e);
        }
    }

    /** A user's subclass may have a field of the same name. */
    private static boolean isFlinks(Field field) {
        return field.getDeclaringClass().getName().startsWith("org.apache.flink.");
    }

    private static DirtyHandlingException unknown(
            Class<?> type, String member, @Nullable Exception cause) {
        return new DirtyHandlingException(
                type.getName()
                        + " cannot be guarded in this version of Flink: its '"
                        + member
                        + "' is not as expected.",
                cause);
    }
}
