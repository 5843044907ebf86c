package io.github.flinkdirty.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.entry.Cause;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.PayloadKind;
import io.github.flinkdirty.history.Writer;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.StoredEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A store with one writer, whose entry number N is "row N" of N seconds after noon. */
final class Site {

    static final Instant NOON = Instant.parse("2020-03-01T12:00:00Z");
    static final Cause CAUSE = new Cause("java.lang.NumberFormatException", "\n\tat a.B.c(B.java)");

    final Path root;
    final Writer writer = Writer.builder(NOON).job("id", "orders").operator("", "parse").build();

    /** The writer and the store each have their own view of the folder. */
    final WatchedStorage writing;

    final WatchedStorage reading;
    final StoreFolder folder;
    final SegmentWriter segments;
    final EntryStore store;

    Site(Path parent, int rollBytes) throws IOException {
        root = Files.createTempDirectory(parent, "store");
        writing = new WatchedStorage(root);
        reading = new WatchedStorage(root);
        folder = new StoreFolder(writing);
        folder.create();
        Writers.write(folder, writer);
        segments = new SegmentWriter(folder, writer.getId(), rollBytes);
        store = new FilesystemStore(new StoreFolder(reading));
    }

    Site(Path parent) throws IOException {
        this(parent, 256 << 10);
    }

    DirtyDataEntry.Builder entry(long number) {
        byte[] row = ("row " + number).getBytes(UTF_8);
        return DirtyDataEntry.builder()
                .writer(writer.getId(), 0)
                .origin("id", "orders", "parse")
                .sequence(number)
                .createTime(NOON.plusSeconds(number))
                .payload(PayloadKind.TEXT, row, row.length)
                .error("why", CAUSE);
    }

    void append(long first, long last) throws IOException {
        segments.append(
                LongStream.rangeClosed(first, last).mapToObj(n -> entry(n).build()).toList());
    }

    /** Selects the entries with lower numbers. */
    static EntryFilter before(long number) {
        return EntryFilter.ALL.until(NOON.plusSeconds(number));
    }

    /** Through a store of its own, which no test watches. */
    EntryStore open() throws IOException {
        return new FilesystemStore(new StoreFolder(new WatchedStorage(root)));
    }

    List<String> rows() throws IOException {
        return rows(open());
    }

    static List<String> rows(EntryStore store) throws IOException {
        return scan(store).stream().map(stored -> stored.getEntry().getDirtyContent()).toList();
    }

    static List<String> rows(long first, long last) {
        return LongStream.rangeClosed(first, last).mapToObj(n -> "row " + n).toList();
    }

    static List<StoredEntry> scan(EntryStore store) throws IOException {
        List<StoredEntry> all = new ArrayList<>();
        try (EntryStore.Cursor cursor =
                store.scan(EntryFilter.ALL, EntryStore.Detail.EVERYTHING, null)) {
            for (Optional<List<StoredEntry>> page = cursor.nextPage();
                    page.isPresent();
                    page = cursor.nextPage()) {
                all.addAll(page.get());
            }
        }
        return all;
    }

    List<Path> files(String folder) throws IOException {
        try (Stream<Path> files = Files.list(root.resolve(folder))) {
            return files.sorted().toList();
        }
    }

    /** What {@code cat FOLDER/*} prints. */
    List<String> lines(String folder) throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path file : files(folder)) {
            lines.addAll(Files.readAllLines(file));
        }
        return lines;
    }
}
