package io.github.flinkdirty.internal.parse;

import io.github.flinkdirty.failure.BadRecordException;
import java.util.Iterator;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * Makes objects and arrays that refuse to be read as something else. Jackson's own give an empty
 * text, no bytes or no members, which Flink turns into false, NULL or an empty map.
 */
@SuppressWarnings("unchecked") // Any subclass of a node inherits Jackson's raw deepCopy.
final class TypedNodes extends JsonNodeFactory {

    private static final long serialVersionUID = 1L;

    static BadRecordException misplaced() {
        return new BadRecordException("An object or array stands where another type is declared.");
    }

    @Override
    public ObjectNode objectNode() {
        return new TypedObject(this);
    }

    @Override
    public ArrayNode arrayNode() {
        return new TypedArray(this);
    }

    private static final class TypedObject extends ObjectNode {
        private static final long serialVersionUID = 1L;

        TypedObject(JsonNodeFactory factory) {
            super(factory);
        }

        @Override
        public String asText() {
            throw misplaced();
        }

        @Override
        public byte[] binaryValue() {
            throw misplaced();
        }
    }

    private static final class TypedArray extends ArrayNode {
        private static final long serialVersionUID = 1L;

        TypedArray(JsonNodeFactory factory) {
            super(factory);
        }

        @Override
        public String asText() {
            throw misplaced();
        }

        @Override
        public byte[] binaryValue() {
            throw misplaced();
        }

        @Override
        public Iterator<Map.Entry<String, JsonNode>> fields() {
            throw misplaced();
        }
    }
}
