package io.github.flinkdirty.internal.parse;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** As much of an Avro schema as is needed to find the end of a value. */
final class AvroLayout {

    /** Named as Avro's {@code Schema.Type}. */
    enum Kind {
        RECORD,
        ENUM,
        ARRAY,
        MAP,
        UNION,
        FIXED,
        STRING,
        BYTES,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        BOOLEAN,
        NULL
    }

    final Kind kind;

    /** The fields of a record, the branches of a union, or the one type of items. */
    final List<AvroLayout> parts = new ArrayList<>();

    final List<String> fieldNames = new ArrayList<>();
    final int fixedSize;

    private AvroLayout(Object schema) {
        this.kind = Kind.valueOf(((Enum<?>) Members.call(schema, "getType")).name());
        this.fixedSize = kind == Kind.FIXED ? (Integer) Members.call(schema, "getFixedSize") : 0;
    }

    /** Reads an Avro {@code Schema}, shaded or not. */
    static AvroLayout of(Object schema) {
        return of(schema, new IdentityHashMap<>());
    }

    /** A schema may contain itself. */
    private static AvroLayout of(Object schema, IdentityHashMap<Object, AvroLayout> known) {
        AvroLayout layout = known.get(schema);
        if (layout != null) {
            return layout;
        }
        layout = new AvroLayout(schema);
        known.put(schema, layout);
        if (layout.kind == Kind.RECORD) {
            for (Object field : (List<?>) Members.call(schema, "getFields")) {
                layout.fieldNames.add((String) Members.call(field, "name"));
                layout.parts.add(of(Members.call(field, "schema"), known));
            }
        } else if (layout.kind == Kind.UNION) {
            for (Object branch : (List<?>) Members.call(schema, "getTypes")) {
                layout.parts.add(of(branch, known));
            }
        } else if (layout.kind == Kind.ARRAY) {
            layout.parts.add(of(Members.call(schema, "getElementType"), known));
        } else if (layout.kind == Kind.MAP) {
            layout.parts.add(of(Members.call(schema, "getValueType"), known));
        }
        return layout;
    }
}
