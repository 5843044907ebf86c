package io.github.flinkdirty.internal.parse;

import java.nio.ByteBuffer;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What a table declares for one place in a message. It is shown the values as they are written,
 * before a format has rounded or replaced them, and may throw.
 */
@Internal
public interface Shape {

    /**
     * Asked of the outermost shape. If false, JSON shows only the values that may be huge numbers,
     * which costs far less.
     */
    default boolean seesAll() {
        return true;
    }

    /** An object or an array starts here. */
    default void open() {}

    /** The shape of a member of the object, or null if nothing is declared for it. */
    default @Nullable Shape member(String name) {
        return null;
    }

    /** The shape of an element of the array, or null if nothing is declared for it. */
    default @Nullable Shape element(int index) {
        return null;
    }

    /** A string, number or boolean stands here. */
    default void text(String value) {}

    /** An Avro string, or Avro bytes, stand here. */
    default void bytes(ByteBuffer value) {}
}
