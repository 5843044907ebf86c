package io.github.flinkdirty.filesystem;

import static io.github.flinkdirty.filesystem.Site.NOON;
import static io.github.flinkdirty.filesystem.Site.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.PayloadKind;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentsTest {

    @TempDir Path temp;

    @Test
    void aTrickleMakesFewFilesEachWithItsTraceOnce() throws IOException {
        Site site = new Site(temp, 20_000);
        for (int n = 1; n <= 100; n++) {
            site.append(n, n);
        }

        assertThat(site.files("entries")).hasSize(3);
        assertThat(site.files(".tmp")).isEmpty();
        assertThat(site.lines("entries"))
                .hasSize(100)
                .filteredOn(line -> line.contains("a.B.c"))
                .hasSize(3);
        assertThat(site.rows()).isEqualTo(rows(1, 100));
        assertThat(Site.scan(site.store))
                .allSatisfy(
                        stored ->
                                assertThat(stored.getEntry().getCause())
                                        .usingRecursiveComparison()
                                        .isEqualTo(Site.CAUSE));
    }

    @Test
    void aLargeBatchIsSplit() throws IOException {
        Site site = new Site(temp);
        byte[] payload = "x".repeat(3 << 20).getBytes(UTF_8);
        List<DirtyDataEntry> batch =
                LongStream.rangeClosed(1, 3)
                        .mapToObj(
                                n ->
                                        site.entry(n)
                                                .payload(PayloadKind.TEXT, payload, payload.length)
                                                .build())
                        .toList();
        site.segments.append(batch);

        assertThat(site.files("entries")).hasSize(2);
        assertThat(Site.scan(site.store))
                .hasSize(3)
                .allMatch(stored -> Arrays.equals(stored.getEntry().getPayload(), payload));
    }

    @Test
    void aFailureAtAnyStepShowsTheBatchWholeOrNotAtAllAndTheRetryStoresItOnce() throws IOException {
        int step = 0;
        for (; ; step++) {
            Site site = new Site(temp);
            if (!failSecondBatchAt(step, site)) {
                break;
            }
            assertThat(site.rows()).isIn(rows(1, 2), rows(1, 4));

            site.append(3, 4);
            site.append(3, 4);
            assertThat(site.rows()).isEqualTo(rows(1, 4));
            assertThat(site.lines("entries")).as("step %s", step).hasSize(4);
            assertThat(site.files(".tmp")).isEmpty();
        }
        assertThat(step).isEqualTo(8);
    }

    @Test
    void aPurgeBetweenAFailureAndItsRetryDoublesNothing() throws IOException {
        for (int step = 0; step < 8; step++) {
            Site site = new Site(temp);
            assertThat(failSecondBatchAt(step, site)).isTrue();
            site.store.purge(Site.before(2), false, count -> {});

            site.append(3, 4);
            site.append(5, 5);
            assertThat(site.rows()).as("step %s", step).isEqualTo(rows(2, 5));
        }
    }

    @Test
    void aReaderFollowsASegmentThatIsReplacedAtAnyStep() throws IOException {
        boolean acted = true;
        for (int step = 0; acted; step++) {
            Site site = new Site(temp);
            site.append(1, 2);
            site.reading.at(step, () -> site.append(3, 3));

            assertThat(rows(site.store)).isIn(rows(1, 2), rows(1, 3));
            acted = site.reading.hasActed();
        }
    }

    @Test
    void aListingThatMissesBothVersionsHidesNothing() throws IOException {
        Site site = new Site(temp);
        site.append(1, 2);
        Storage missingOnce =
                new WatchedStorage(site.root) {
                    private boolean missed;

                    @Override
                    public List<String> list(String folder) throws IOException {
                        boolean misses = !missed && folder.equals("entries");
                        missed |= misses;
                        return misses ? List.of() : super.list(folder);
                    }
                };

        assertThat(rows(new FilesystemStore(new StoreFolder(missingOnce)))).isEqualTo(rows(1, 2));
    }

    @Test
    void aQuestionOpensOnlyTheFilesThatCanAnswerIt() throws IOException {
        Site site = new Site(temp, 1024);
        for (int first = 1; first < 1000; first += 10) {
            site.append(first, first + 9);
        }
        EntryStore store = site.store;
        store.discard(EntryFilter.ALL, List.of(), false, count -> {});
        assertThat(opened(site)).containsExactly(100L, 0L);

        EntryFilter window =
                EntryFilter.ALL.since(NOON.plusSeconds(500)).until(NOON.plusSeconds(521));
        assertThat(store.summarize(window, 24).getTotal().getCount()).isEqualTo(21);
        assertThat(opened(site)).containsExactly(3L, 3L);

        assertThat(store.newest(EntryFilter.ALL, 15))
                .last()
                .matches(stored -> stored.getId().endsWith("-986"));
        assertThat(opened(site)).containsExactly(2L, 2L);

        assertThat(store.find(site.writer.getId() + "-77", EntryStore.Detail.EVERYTHING))
                .isPresent();
        assertThat(opened(site)).containsExactly(1L, 1L);

        assertThat(store.purge(Site.before(1), false, count -> {}).getCount()).isZero();
        assertThat(opened(site)).containsExactly(0L, 0L);
    }

    @Test
    void otherFilesAreIgnoredAndADamagedOneIsNamed() throws IOException {
        Site site = new Site(temp);
        site.append(1, 2);
        Path segment = site.files("entries").get(0);
        for (String folder : List.of("entries", "marks", "writers", "limits", ".tmp")) {
            Files.writeString(site.root.resolve(folder).resolve("notes.jsonl"), "mine");
        }
        assertThat(site.store.summarize(EntryFilter.ALL, 1).getTotal().getCount()).isEqualTo(2);
        site.store.purge(Site.before(1), false, count -> {});
        assertThat(site.lines(".tmp")).containsExactly("mine");

        Files.writeString(segment, "{\"id\n", StandardOpenOption.APPEND);
        assertThatThrownBy(site::rows)
                .hasMessageContainingAll("entries/" + segment.getFileName(), "Line 3");
    }

    /** How many files of entries, and of marks, since the last call. */
    private static List<Long> opened(Site site) {
        List<String> read = List.copyOf(site.reading.read);
        site.reading.read.clear();
        return Stream.of("entries/", "marks/")
                .map(folder -> read.stream().filter(file -> file.startsWith(folder)).count())
                .toList();
    }

    private static boolean failSecondBatchAt(int step, Site site) throws IOException {
        site.append(1, 2);
        site.writing.at(
                step,
                () -> {
                    throw new IOException("cut");
                });
        try {
            site.append(3, 4);
        } catch (IOException e) {
            assertThat(e).hasMessageEndingWith("cut");
        }
        return site.writing.hasActed();
    }
}
