package io.github.flinkdirty.deadletter.read;

import io.github.flinkdirty.deadletter.internal.EntrySerializer;
import io.github.flinkdirty.entry.DirtyDataEntry;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** The type of a stream of entries, which Flink would otherwise give to Kryo. */
final class EntryType extends TypeInformation<DirtyDataEntry> {

    private static final long serialVersionUID = 1L;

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
    public Class<DirtyDataEntry> getTypeClass() {
        return DirtyDataEntry.class;
    }

    @Override
    public boolean isKeyType() {
        return false;
    }

    @Override
    public TypeSerializer<DirtyDataEntry> createSerializer(SerializerConfig config) {
        return new EntrySerializer();
    }

    /** Abstract in Flink 1.x, and gone in 2.x. */
    @SuppressWarnings({"MissingOverride", "UnusedVariable", "EffectivelyPrivate"})
    public TypeSerializer<DirtyDataEntry> createSerializer(ExecutionConfig config) {
        return new EntrySerializer();
    }

    @Override
    public String toString() {
        return "DirtyDataEntry";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EntryType;
    }

    @Override
    public int hashCode() {
        return EntryType.class.getName().hashCode();
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof EntryType;
    }
}
