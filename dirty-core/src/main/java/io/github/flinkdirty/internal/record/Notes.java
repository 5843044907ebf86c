package io.github.flinkdirty.internal.record;

import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What the JSON of a record does not show: the class of a value whose place is declared more
 * widely, or why a value cannot be read back. The notes are the last member of the outermost
 * object, so that the values stay plain.
 *
 * <p>They have the shape of the record, so masking finds the same names in both: {@code
 * "$types":{"extra":{"n":"java.lang.Long"}}}. A place that has both a note and notes within it has
 * its own under {@code $class}.
 */
final class Notes {

    static final String MEMBER = "$types";

    /** Also the member in which an object of a subclass names its class. */
    static final String CLASS = "$class";

    /** The note, on the whole record, of the zone that its local times are in. */
    static final String ZONE = "$zone";

    /** Begins a note that is no class, and is followed by what the value is. */
    static final String UNREADABLE = "unreadable: ";

    /** The names and indexes from the outermost object to the value that is being written. */
    private final List<Object> trail = new ArrayList<>();

    private int objects;
    private @Nullable Place outermost;

    void startObject() {
        objects++;
    }

    /** Writes the notes, if this is the outermost object and there are any. */
    void endObject(JsonGenerator json) throws IOException {
        if (--objects == 0 && outermost != null) {
            json.writeFieldName(MEMBER);
            outermost.writeAsObject(json);
            outermost = null;
        }
    }

    void enter(Object nameOrIndex) {
        if (objects > 0) {
            trail.add(nameOrIndex);
            if (trail.size() == 1 && nameOrIndex.equals(MEMBER)) {
                // The member is then there twice, and the reader refuses it rather than drop it.
                add(UNREADABLE + "a member with the name of these notes");
            }
        }
    }

    void leave() {
        if (objects > 0) {
            trail.remove(trail.size() - 1);
        }
    }

    /** Outside any object there is no room for it, and the reader refuses what would need one. */
    void add(String note) {
        if (objects > 0) {
            Place place = outermost();
            for (Object step : trail) {
                place = place.inner(step.toString());
            }
            place.note = note;
        }
    }

    void addZone() {
        if (objects > 0) {
            outermost().inner(ZONE).note = ZoneId.systemDefault().getId();
        }
    }

    private Place outermost() {
        if (outermost == null) {
            outermost = new Place();
        }
        return outermost;
    }

    private static final class Place {
        Map<String, Place> within = Map.of();
        @Nullable String note;

        Place inner(String name) {
            if (within.isEmpty()) {
                within = new LinkedHashMap<>();
            }
            return within.computeIfAbsent(name, unused -> new Place());
        }

        void writeAsObject(JsonGenerator json) throws IOException {
            json.writeStartObject();
            if (note != null) {
                json.writeStringField(CLASS, note);
            }
            for (Map.Entry<String, Place> inner : within.entrySet()) {
                json.writeFieldName(inner.getKey());
                if (inner.getValue().within.isEmpty()) {
                    json.writeString(inner.getValue().note);
                } else {
                    inner.getValue().writeAsObject(json);
                }
            }
            json.writeEndObject();
        }
    }
}
