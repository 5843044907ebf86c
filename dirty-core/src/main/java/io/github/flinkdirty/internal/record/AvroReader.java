package io.github.flinkdirty.internal.record;

import static io.github.flinkdirty.internal.record.ForeignTypes.call;
import static io.github.flinkdirty.internal.record.ForeignTypes.get;
import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.failure.BadRecordException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.jspecify.annotations.Nullable;

/**
 * Makes an Avro record of what {@link SchemaRecords} has shown, with the classes that Avro's own
 * reader would choose. It calls Avro by reflection, for the reasons of {@link ForeignTypes}.
 */
final class AvroReader {

    /** Avro's {@code GenericData}, or the {@code SpecificData} of a generated class. */
    private final Object model;

    private final Class<?> utf8;

    private AvroReader(Object model, Class<?> utf8) {
        this.model = model;
        this.utf8 = utf8;
    }

    static Object read(Node node, Declared declared) throws ReflectiveOperationException {
        Object schema = declared.schema;
        Object model = null;
        if (schema == null) {
            if (Modifier.isAbstract(declared.type.getModifiers())
                    || declared.type.getName().endsWith(".GenericData$Record")) {
                throw node.refusal(
                        "is an Avro record whose schema is not declared, as by"
                                + " GenericRecordAvroTypeInfo");
            }
            Object generated = declared.type.getConstructor().newInstance();
            schema = get(generated, "getSchema", Object.class);
            model = call(generated, "getSpecificData");
        }
        if (model == null) {
            model = besideSchema(schema, "generic.GenericData").getMethod("get").invoke(null);
        }
        return new AvroReader(model, besideSchema(schema, "util.Utf8")).record(node, schema);
    }

    private static Class<?> besideSchema(Object schema, String name) throws ClassNotFoundException {
        return Class.forName(
                schema.getClass().getPackageName() + "." + name,
                true,
                schema.getClass().getClassLoader());
    }

    private @Nullable Object value(Node node, Object schema) throws ReflectiveOperationException {
        String type = typeOf(schema);
        if (type.equals("UNION")) {
            return branch(node, get(schema, "getTypes", List.class));
        } else if (type.equals("NULL")) {
            node.expect(node.isNull(), "null");
            return null;
        } else if (node.isNull()) {
            throw node.refusal("is null, which its schema does not allow");
        }
        Object logical = call(schema, "getLogicalType");
        Object conversion = logical == null ? null : call(model, "getConversionFor", logical);
        if (conversion != null) {
            Class<?> converted = get(conversion, "getConvertedType", Class.class);
            if (!ScalarReader.reads(converted)) {
                throw node.refusal(
                        "is of " + converted.getName() + ", which cannot be made from JSON");
            }
            return ScalarReader.read(node, converted);
        }
        switch (type) {
            case "RECORD":
                return record(node, schema);
            case "ARRAY":
                List<@Nullable Object> elements = new ArrayList<>();
                for (Node element : node.asArray()) {
                    elements.add(value(element, get(schema, "getElementType", Object.class)));
                }
                return elements;
            case "MAP":
                Map<Object, @Nullable Object> map = new LinkedHashMap<>();
                for (Map.Entry<String, Node> member : node.asObject().entrySet()) {
                    map.put(
                            string(member.getKey(), schema),
                            value(member.getValue(), get(schema, "getValueType", Object.class)));
                }
                return map;
            case "ENUM":
                node.expect(
                        get(schema, "getEnumSymbols", List.class).contains(node.asText()),
                        "a symbol of " + call(schema, "getFullName"));
                return call(model, "createEnum", node.text, schema);
            case "FIXED":
                byte[] bytes = ScalarReader.read(node, byte[].class);
                int size = get(schema, "getFixedSize", Integer.class);
                node.expect(bytes.length == size, size + " bytes long");
                return call(model, "createFixed", null, bytes, schema);
            case "STRING":
                return string(node.asText(), schema);
            case "BYTES":
                return ScalarReader.read(node, ByteBuffer.class);
            case "INT":
                return ScalarReader.read(node, Integer.class);
            case "LONG":
                return ScalarReader.read(node, Long.class);
            case "FLOAT":
                return ScalarReader.read(node, Float.class);
            case "DOUBLE":
                return ScalarReader.read(node, Double.class);
            default:
                return ScalarReader.read(node, Boolean.class);
        }
    }

    private Object record(Node node, Object schema) throws ReflectiveOperationException {
        List<?> fields = get(schema, "getFields", List.class);
        List<String> names = new ArrayList<>();
        for (Object field : fields) {
            names.add(get(field, "name", String.class));
        }
        List<Node> members = node.exactly(names, get(schema, "getFullName", String.class));
        Object record = requireNonNull(call(model, "newRecord", null, schema));
        for (int i = 0; i < members.size(); i++) {
            call(
                    record,
                    "put",
                    i,
                    value(members.get(i), get(fields.get(i), "schema", Object.class)));
        }
        return record;
    }

    /** The payload does not name the branch, so the value must fit just one. */
    private @Nullable Object branch(Node node, List<?> branches)
            throws ReflectiveOperationException {
        List<Object> candidates = new ArrayList<>();
        for (Object branch : branches) {
            if (typeOf(branch).equals("NULL") == node.isNull()) {
                candidates.add(branch);
            }
        }
        if (candidates.size() == 1) {
            return value(node, candidates.get(0));
        } else if (node.isMark()) {
            throw node.mismatch("fits several branches of its union");
        }
        List<@Nullable Object> readings = new ArrayList<>();
        for (Object candidate : candidates) {
            try {
                if (isWrittenAs(node, typeOf(candidate))) {
                    readings.add(value(node, candidate));
                }
            } catch (BadRecordException anotherBranch) {
                // The refusal below speaks of them all.
            }
        }
        if (readings.size() != 1) {
            throw node.refusal(
                    "fits "
                            + (readings.isEmpty() ? "no branch" : "several branches")
                            + " of its union");
        }
        return readings.get(0);
    }

    /** A floating-point number always has a point, and a whole one never. */
    private static boolean isWrittenAs(Node node, String type) {
        switch (type) {
            case "INT":
            case "LONG":
                return node.token != JsonToken.VALUE_NUMBER_FLOAT;
            case "FLOAT":
            case "DOUBLE":
                return node.token != JsonToken.VALUE_NUMBER_INT;
            default:
                return true;
        }
    }

    private Object string(String text, Object schema) throws ReflectiveOperationException {
        return "String".equals(call(schema, "getProp", "avro.java.string"))
                ? text
                : utf8.getConstructor(String.class).newInstance(text);
    }

    private static String typeOf(Object schema) throws ReflectiveOperationException {
        return get(schema, "getType", Enum.class).name();
    }
}
