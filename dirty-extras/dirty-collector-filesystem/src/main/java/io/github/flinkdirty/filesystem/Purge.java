package io.github.flinkdirty.filesystem;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.history.Writer;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore.Purged;
import io.github.flinkdirty.store.StoredEntry;
import io.github.flinkdirty.store.StoredEntry.Status;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * One purge, beside running jobs. A writer holds its open segment in memory, and may be writing the
 * next version while this deletes the last. So the purge waits for that write, and looks again
 * until it finds nothing more; from then on the writer sees that its segment is gone.
 */
final class Purge {

    private final StoreFolder folder;
    private final EntryFilter filter;
    private final boolean dryRun;
    private final LongConsumer progress;

    /** Later entries stay, or a purge beside a flood would never end. */
    private final Map<String, Long> lastOfWriter = new HashMap<>();

    /** The files that are known to hold nothing to purge. */
    private final Set<String> clean = new HashSet<>();

    /** By writer, the segments that have lost entries. */
    private final Map<String, List<Segment>> changed = new HashMap<>();

    private long count;
    private long open;

    Purge(StoreFolder folder, EntryFilter filter, boolean dryRun, LongConsumer progress) {
        this.folder = folder;
        this.filter = filter;
        this.dryRun = dryRun;
        this.progress = progress;
    }

    Purged run(Snapshot first) throws IOException {
        first.segments.all().forEach(segment -> lastOfWriter.put(segment.writer, segment.last));
        boolean again = deleteEntries(first);
        // Later rounds meet only entries that the first has counted.
        Purged purged = new Purged(count, open);
        if (!dryRun) {
            folder.awaitWrites();
            while (again && deleteEntries(new Snapshot(folder, first.writers))) {
                folder.awaitWrites();
            }
            deleteMarks();
            deleteWriters(first.writers);
        }
        return purged;
    }

    /** Returns whether it has changed a file. */
    private boolean deleteEntries(Snapshot store) throws IOException {
        boolean any = false;
        // These go first: they would count again once the version above them is gone.
        for (Segment outdated : store.segments.outdated()) {
            if (!dryRun) {
                folder.delete(outdated.file());
            }
        }
        for (Segment segment : store.candidates(filter)) {
            if (segment.first <= lastOfWriter.getOrDefault(segment.writer, 0L)
                    && !clean.contains(segment.file())) {
                Optional<Segments.Content> content = store.segments.read(segment);
                if (content.isPresent()) {
                    any |= deleteFrom(content.get(), describe(store, content.get()));
                }
            }
        }
        return any;
    }

    /** A purge can take minutes, in which a replayed record may fail again and reopen its entry. */
    private List<StoredEntry> describe(Snapshot store, Segments.Content content)
            throws IOException {
        List<StoredEntry> described = store.describe(content);
        if (!dryRun
                && filter.getStatus().equals(Optional.of(Status.REPLAYED))
                && described.stream().anyMatch(filter::matches)) {
            store.listMarksAgain();
            return store.describe(content);
        }
        return described;
    }

    private boolean deleteFrom(Segments.Content content, List<StoredEntry> described)
            throws IOException {
        Segment segment = content.segment;
        long last = lastOfWriter.getOrDefault(segment.writer, 0L);
        List<DirtyDataEntry> kept = new ArrayList<>();
        for (int i = 0; i < described.size(); i++) {
            StoredEntry entry = described.get(i);
            if (entry.getEntry().getSequence() <= last && filter.matches(entry)) {
                count++;
                open += entry.getStatus() == Status.OPEN && !entry.isSuperseded() ? 1 : 0;
            } else {
                kept.add(content.entries.get(i));
            }
        }
        progress.accept(count);
        if (dryRun || kept.size() == described.size()) {
            clean.add(segment.file());
            return false;
        }
        if (!kept.isEmpty()) {
            EntryLines lines = new EntryLines();
            kept.forEach(lines::add);
            byte[] bytes = lines.toBytes();
            String reduced = segment.reducedTo(kept, bytes).file();
            // If the segment is gone, another version has come, and the next round reads that.
            folder.putIfStillThere(segment.file(), reduced, bytes);
            clean.add(reduced);
        }
        folder.delete(segment.file());
        changed.computeIfAbsent(segment.writer, unused -> new ArrayList<>()).add(segment);
        return true;
    }

    /** After the entries, which would else be open again. A mark's message can quote its record. */
    private void deleteMarks() throws IOException {
        // In this order, so that the entry of each mark is listed unless it is gone.
        List<Marks.MarkFile> files = new Marks(folder).all();
        Segments segments = new Segments(folder);
        for (Marks.MarkFile file : files) {
            List<Segment> around = segments.overlapping(file.writer, file.first, file.last);
            if (around.isEmpty()) {
                folder.delete(file.path);
            } else if (changed.getOrDefault(file.writer, List.of()).stream()
                    .anyMatch(file::overlaps)) {
                Set<Long> stored = new HashSet<>();
                for (Segment segment : around) {
                    segments.read(segment)
                            .ifPresent(
                                    read ->
                                            read.entries.forEach(
                                                    entry -> stored.add(entry.getSequence())));
                }
                List<Mark> marks = folder.read(file.path, Mark::parse).orElseGet(ArrayList::new);
                if (marks.removeIf(mark -> !stored.contains(mark.id.sequence))) {
                    Marks.write(folder, marks);
                    folder.delete(file.path);
                }
            }
        }
    }

    private void deleteWriters(Writers earlier) throws IOException {
        Writers writers = new Writers(folder, new Segments(folder), earlier);
        Map<String, Writer> deleted = new HashMap<>();
        for (String id : writers.history.needless(filter.getUntil().orElseGet(Instant::now))) {
            if (writers.mayMatch(id, filter)) {
                Writer writer = writers.find(id).orElseThrow();
                folder.delete(Writers.fileOf(writer));
                deleted.put(id, writer);
            }
        }
        if (deleted.isEmpty()) {
            return;
        }
        // A writer looks for its record after it has stored entries, so one of the two sees the
        // other.
        for (Segment segment : new Segments(folder).all()) {
            Writer running = deleted.remove(segment.writer);
            if (running != null) {
                Writers.write(folder, running);
            }
        }
        for (Limit limit : Limit.readAll(folder)) {
            if (deleted.containsKey(limit.writer)) {
                folder.delete(limit.file);
            }
        }
    }
}
