package io.github.flinkdirty.filesystem;

import static java.util.stream.Collectors.toList;

import io.github.flinkdirty.entry.DirtyDataEntry;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stores the entries of one writer. An object store cannot append, so each batch writes the open
 * segment anew under a new name, until that has reached the roll size.
 */
final class SegmentWriter {

    /** A reader holds a whole file, so a batch is split here. Only its last entry goes beyond. */
    static final int MAX_FILE_BYTES = 4 << 20;

    private final StoreFolder folder;
    private final String writer;
    private final long rollBytes;

    /** The fields change only once a file is durable, so a retry makes the same file. */
    private @Nullable Segment open;

    private EntryLines lines = new EntryLines();
    private long lastStored;
    private @Nullable Segment outdated;

    SegmentWriter(StoreFolder folder, String writer, long rollBytes) {
        this.folder = folder;
        this.writer = writer;
        this.rollBytes = rollBytes;
    }

    /** Entries come in the order of their numbers. Those that are stored already are skipped. */
    void append(List<DirtyDataEntry> batch) throws IOException {
        deleteOutdated();
        for (List<DirtyDataEntry> rest = unstored(batch); !rest.isEmpty(); rest = unstored(rest)) {
            writeSome(rest);
            deleteOutdated();
        }
    }

    private void writeSome(List<DirtyDataEntry> entries) throws IOException {
        EntryLines longer = lines.copy();
        int count = 0;
        while (count < entries.size() && longer.size() < MAX_FILE_BYTES) {
            longer.add(entries.get(count++));
        }
        List<DirtyDataEntry> added = entries.subList(0, count);
        Segment before = open;
        Segment next = before == null ? Segment.of(writer, added) : before.extendedBy(added);
        // If a purge has taken the open segment, writing it again would bring its entries back.
        boolean written =
                folder.putIfStillThere(
                        before == null ? null : before.file(), next.file(), longer.toBytes());
        if (written) {
            lastStored = next.last;
            outdated = before;
        }
        boolean staysOpen = written && longer.size() < rollBytes;
        open = staysOpen ? next : null;
        lines = staysOpen ? longer : new EntryLines();
    }

    private void deleteOutdated() throws IOException {
        if (outdated != null) {
            folder.delete(outdated.file());
            outdated = null;
        }
    }

    private List<DirtyDataEntry> unstored(List<DirtyDataEntry> entries) {
        return entries.stream().filter(entry -> entry.getSequence() > lastStored).collect(toList());
    }
}
