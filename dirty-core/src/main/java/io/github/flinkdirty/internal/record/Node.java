package io.github.flinkdirty.internal.record;

import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.internal.text.JsonDocuments;
import io.github.flinkdirty.text.Texts;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonLocation;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * A value of a payload, with its place and its {@linkplain Notes note}. Unlike Jackson's trees it
 * keeps a number as it was written, with its scale and the sign of its zero.
 */
final class Node {

    /** Twice what is written, and far from the end of the stack. */
    private static final int MAX_DEPTH = 64;

    private static final int MAX_NAME_CHARS = 200;

    final JsonToken token;

    /** Of a scalar. */
    final String text;

    @Nullable String note;

    private final @Nullable Node parent;
    private final String name;

    /** An array has its elements under their indexes. */
    private final Map<String, Node> members;

    private boolean isInObject;

    private Node(JsonToken token, String text, @Nullable Node parent, String name) {
        this.token = token;
        this.text = text;
        this.parent = parent;
        this.name = name;
        this.members = token.isStructStart() ? new LinkedHashMap<>() : Map.of();
    }

    static Node parse(String json) {
        try (JsonParser parser = JsonDocuments.parser(json)) {
            if (parser.nextToken() == null) {
                throw new BadRecordException("The payload is empty.");
            }
            Node root = read(parser, null, "", 0);
            if (parser.nextToken() != null) {
                throw new BadRecordException("The payload goes on after its first value.");
            }
            return root;
        } catch (IOException e) {
            JsonLocation at =
                    e instanceof JsonProcessingException
                            ? ((JsonProcessingException) e).getLocation()
                            : null;
            throw new BadRecordException(
                    "The payload is not valid JSON"
                            + (at == null
                                    ? "."
                                    : " at line "
                                            + at.getLineNr()
                                            + ", column "
                                            + at.getColumnNr()
                                            + "."));
        }
    }

    private static Node read(JsonParser parser, @Nullable Node parent, String name, int depth)
            throws IOException {
        Node node = new Node(parser.currentToken(), parser.getText(), parent, name);
        boolean isObject = node.token == JsonToken.START_OBJECT;
        boolean isWithin = parent != null && parent.isInObject;
        node.isInObject = isObject || isWithin;
        if (depth > MAX_DEPTH) {
            throw node.refusal("is nested too deeply");
        }
        while (node.token.isStructStart() && !parser.nextToken().isStructEnd()) {
            String key = Integer.toString(node.members.size());
            if (isObject) {
                key = parser.getText();
                parser.nextToken();
            }
            Node member = read(parser, node, key, depth + 1);
            if (node.members.put(key, member) != null) {
                throw member.refusal("is given twice");
            }
        }
        Node notes = isObject && !isWithin ? node.members.remove(Notes.MEMBER) : null;
        if (notes != null) {
            node.checkZone(notes.members.remove(Notes.ZONE));
            node.annotate(notes);
        }
        return node;
    }

    /** In another zone, either the instant or the time of day would change, and both are in use. */
    private void checkZone(@Nullable Node zone) {
        try {
            if (zone != null
                    && !ZoneId.of(zone.asText())
                            .getRules()
                            .equals(ZoneId.systemDefault().getRules())) {
                throw refusal(
                        "has java.sql times of another zone. Start the replay's JVMs with"
                                + " -Duser.timezone="
                                + zone.text);
            }
        } catch (DateTimeException unknown) {
            throw refusal("has java.sql times of a zone that this JVM does not know");
        }
    }

    /** A note whose value a repair has removed is passed over. */
    private void annotate(Node notes) {
        Node own =
                notes.token == JsonToken.START_OBJECT ? notes.members.remove(Notes.CLASS) : notes;
        note = own == null ? null : own.asText();
        notes.members.forEach(
                (key, inner) -> {
                    Node member = members.get(key);
                    if (member != null) {
                        member.annotate(inner);
                    }
                });
    }

    /** Refuses a value that the writer could not show as it was. A repair may have set it null. */
    boolean isNull() {
        if (token != JsonToken.VALUE_NULL && note != null && note.startsWith(Notes.UNREADABLE)) {
            throw refusal("was " + note.substring(Notes.UNREADABLE.length()));
        }
        return token == JsonToken.VALUE_NULL;
    }

    /** Whether the writer had room for a note on this value. */
    boolean mayHaveNote() {
        return isInObject;
    }

    String asText() {
        expect(token == JsonToken.VALUE_STRING, "text");
        return text;
    }

    Collection<Node> asArray() {
        expect(token == JsonToken.START_ARRAY, "an array");
        return members.values();
    }

    Map<String, Node> asObject() {
        expect(token == JsonToken.START_OBJECT, "an object");
        return members;
    }

    /** The name of this member as a value, which JSON allows only to be text. */
    Node key() {
        return new Node(JsonToken.FIELD_NAME, name, parent, name);
    }

    /** Removes the member in which an object names its class. */
    @Nullable Node takeClass() {
        return token == JsonToken.START_OBJECT ? members.remove(Notes.CLASS) : null;
    }

    /** Removes the member in which a row has its kind. */
    RowKind takeRowKind() {
        Node kind = asObject().remove(JsonRenderer.ROW_KIND);
        if (kind == null) {
            return RowKind.INSERT;
        }
        for (RowKind known : RowKind.values()) {
            if (known.shortString().equals(kind.asText())) {
                return known;
            }
        }
        throw kind.refusal("is none of +I, -U, +U and -D");
    }

    /** Returns the members in this order. One more would be lost, and one less made up. */
    List<Node> exactly(Collection<String> names, String owner) {
        List<Node> found = new ArrayList<>();
        for (String wanted : names) {
            Node member = asObject().get(wanted);
            if (member == null) {
                throw new Node(token, "", this, wanted)
                        .refusal("is a field of " + owner + ", and is not in the payload");
            }
            found.add(member);
        }
        if (asObject().size() != found.size()) {
            for (Node member : members.values()) {
                if (!names.contains(member.name)) {
                    throw member.refusal("is in the payload, and is no field of " + owner);
                }
            }
            throw refusal("is of " + owner + ", which has two fields of one name");
        }
        return found;
    }

    void expect(boolean found, String wanted) {
        if (!found) {
            throw mismatch("is not " + wanted);
        }
    }

    /** Whether this is the text that the writer puts where it stops. */
    boolean isMark() {
        return text.equals("<cycle>") || text.equals("<cut>");
    }

    /** A refusal that gives the writer's reason, if the value is one of its marks. */
    BadRecordException mismatch(String finding) {
        switch (text) {
            case "<cycle>":
                return refusal("referred to an object that it was part of");
            case "<cut>":
                return refusal(
                        "was nested too deeply, or came after too many values, to be stored");
            default:
                return refusal(finding);
        }
    }

    /** It names the place, and quotes no value. */
    BadRecordException refusal(String finding) {
        String field = parent == null ? null : Texts.cut(path(), MAX_NAME_CHARS);
        return new BadRecordException(
                (field == null ? "The record " : "'" + field + "' ") + finding + ".", field);
    }

    private String path() {
        if (parent == null) {
            return "";
        } else if (parent.token == JsonToken.START_ARRAY) {
            return parent.path() + "[" + name + "]";
        }
        return parent.parent == null ? name : parent.path() + "." + name;
    }
}
