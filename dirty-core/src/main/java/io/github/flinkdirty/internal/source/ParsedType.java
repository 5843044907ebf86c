package io.github.flinkdirty.internal.source;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** The type between a source and its guard. It is never in state. */
@Internal
public final class ParsedType<T> extends TypeInformation<Parsed<T>> {

    private static final long serialVersionUID = 1L;

    private final TypeInformation<T> valueType;

    public ParsedType(TypeInformation<T> valueType) {
        this.valueType = valueType;
    }

    @Override
    public boolean isBasicType() {
        return false;
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public int getArity() {
        return 1;
    }

    @Override
    public int getTotalFields() {
        return 1;
    }

    @Override
    @SuppressWarnings("unchecked") // A class has no type arguments.
    public Class<Parsed<T>> getTypeClass() {
        return (Class<Parsed<T>>) (Class<?>) Parsed.class;
    }

    @Override
    public boolean isKeyType() {
        return false;
    }

    @Override
    public TypeSerializer<Parsed<T>> createSerializer(SerializerConfig config) {
        return new ParsedSerializer<>(valueType.createSerializer(config));
    }

    /** Abstract in Flink 1.x, and gone in 2.x. */
    @SuppressWarnings("MissingOverride")
    public TypeSerializer<Parsed<T>> createSerializer(ExecutionConfig config) {
        return createSerializer(config.getSerializerConfig());
    }

    @Override
    public String toString() {
        return "Parsed<" + valueType + ">";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ParsedType && valueType.equals(((ParsedType<?>) other).valueType);
    }

    @Override
    public int hashCode() {
        return valueType.hashCode();
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof ParsedType;
    }
}
