package io.github.flinkdirty.filesystem;

import static io.github.flinkdirty.filesystem.Site.before;
import static io.github.flinkdirty.filesystem.Site.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.ReplayTicket;
import io.github.flinkdirty.store.StoredEntry;
import io.github.flinkdirty.store.StoredEntry.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With 3 a purge takes a part of the open segment, and with 5 all of it. */
class PurgeTest {

    @TempDir Path temp;

    @ParameterizedTest
    @ValueSource(ints = {3, 5})
    void aPurgeAtAnyStepOfABatchLosesNothingAndBringsNothingBack(int kept) throws Exception {
        for (int step = 0; step < 8; step++) {
            Site site = new Site(temp);
            site.append(1, 4);
            FutureTask<EntryStore.Purged> purge =
                    new FutureTask<>(() -> purge(site.store, before(kept)));
            site.writing.at(
                    step,
                    () -> {
                        Thread thread = new Thread(purge);
                        thread.start();
                        await().pollInterval(Duration.ofMillis(2))
                                .until(
                                        () ->
                                                purge.isDone()
                                                        || thread.getState()
                                                                == Thread.State.TIMED_WAITING);
                    });
            site.append(5, 6);
            assertThat(site.writing.hasActed()).isTrue();

            assertThat(purge.get().getCount()).isEqualTo(kept - 1);
            site.append(7, 7);
            assertThat(site.rows()).as("step %s", step).isEqualTo(rows(kept, 7));
            assertThat(site.lines("entries")).hasSize(8 - kept);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 5})
    void aBatchAtAnyStepOfAPurgeLosesNothingAndBringsNothingBack(int kept) throws IOException {
        for (int step = 0; ; step++) {
            Site site = new Site(temp);
            site.append(1, 4);
            site.reading.at(step, () -> site.append(5, 6));

            assertThat(purge(site.store, before(kept)).getCount()).isEqualTo(kept - 1);
            if (!site.reading.hasActed()) {
                break;
            }
            assertThat(site.rows()).as("step %s", step).isEqualTo(rows(kept, 6));
            assertThat(site.lines("entries")).hasSize(7 - kept);
        }
    }

    @Test
    void aPurgeThatIsCutShortAtAnyStepKeepsTheRestAndCanBeRunAgain() throws IOException {
        boolean acted = true;
        for (int step = 0; acted; step++) {
            Site site = new Site(temp);
            site.append(1, 4);
            site.store.discard(before(4), List.of(), false, count -> {});
            site.reading.at(
                    step,
                    () -> {
                        throw new IOException("cut");
                    });
            try {
                purge(site.store, before(3));
            } catch (IOException e) {
                assertThat(e).hasMessageEndingWith("cut");
            }
            acted = site.reading.hasActed();
            assertThat(site.rows()).isIn(rows(1, 4), rows(3, 4));

            purge(site.store, before(3));
            assertThat(site.lines("entries")).hasSize(2);
            assertThat(Site.scan(site.store))
                    .extracting(StoredEntry::getStatus)
                    .containsExactly(Status.DISCARDED, Status.OPEN);
        }
    }

    @Test
    void anEntryThatFailsAgainBeforeThePurgeReachesItStays() throws IOException {
        Site site = new Site(temp, 1);
        site.append(1, 1);
        site.append(2, 2);
        List<ReplayTicket> tickets =
                Site.scan(site.store).stream().map(StoredEntry::toTicket).toList();
        site.store.markReplayed(tickets);
        List<DirtyDataEntry> failure =
                List.of(site.entry(3).replayTicket(tickets.get(1).toString()).build());

        site.store.purge(
                EntryFilter.ALL.withStatus(Status.REPLAYED),
                false,
                count -> assertDoesNotThrow(() -> Replays.markFailed(site.folder, failure)));

        assertThat(site.rows()).isEqualTo(rows(2, 2));
    }

    @Test
    void twoPurgesAtOnceLoseNothing() throws IOException {
        boolean acted = true;
        for (int step = 0; acted; step++) {
            Site site = new Site(temp);
            site.append(1, 6);
            EntryFilter last = EntryFilter.ALL.since(Site.NOON.plusSeconds(6));
            // While a temporary file is there, the second purge would wait for the first.
            site.reading.at(
                    step,
                    () -> {
                        if (site.files(".tmp").isEmpty()) {
                            purge(site.open(), last);
                        }
                    });

            purge(site.store, before(3));
            acted = site.reading.hasActed();
            assertThat(site.rows()).as("step %s", step).isIn(rows(3, 5), rows(3, 6));
        }
    }

    @Test
    void itRemovesMarksWritersLimitsAndAbandonedFiles() throws IOException {
        Site site = new Site(temp);
        site.append(1, 4);
        site.store.discard(EntryFilter.ALL, List.of(), false, count -> {});
        Limit.write(site.folder, site.writer.getId(), "too many", null);
        Files.writeString(site.root.resolve(".tmp/1000_" + UUID.randomUUID()), "half a li");

        assertThat(site.store.purge(EntryFilter.ALL, true, count -> {}).getCount()).isEqualTo(4);
        assertThat(site.files(".tmp")).hasSize(1);

        purge(site.store, before(4));
        assertThat(site.files(".tmp")).isEmpty();
        assertThat(site.lines("marks"))
                .singleElement()
                .asString()
                .contains(site.writer.getId() + "-4");
        assertThat(site.files("writers")).hasSize(1);
        assertThat(site.files("limits")).hasSize(1);

        purge(site.store, EntryFilter.ALL);
        for (String folder : List.of("entries", "marks", "writers", "limits")) {
            assertThat(site.files(folder)).isEmpty();
        }
    }

    private static EntryStore.Purged purge(EntryStore store, EntryFilter filter)
            throws IOException {
        return store.purge(filter, false, count -> {});
    }
}
