package io.github.flinkdirty.filesystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilesystemCollectorTest {

    @TempDir Path temp;

    @Test
    void everyWayOfTypingAFolderLeadsToTheSameOne() throws Exception {
        Path folder = temp.resolve("bad rows+100%");
        List<String> ways =
                List.of(
                        folder.toString(),
                        folder + "/",
                        Path.of("").toAbsolutePath().relativize(folder).toString(),
                        "file:" + folder,
                        "FILE://" + folder + "/",
                        "file://localhost" + folder,
                        folder.toUri().toString());
        for (String way : ways) {
            collect(way, way);
        }
        for (String way : ways) {
            assertThat(Site.rows(EntryStore.open(way, Map.of())))
                    .containsExactlyInAnyOrderElementsOf(ways);
        }
        assertThat(temp.toFile().list()).containsExactly("bad rows+100%");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "path      | ''                    | is required",
                "path      | file://var/dirty      | three slashes",
                "path      | file:dirty            | three slashes",
                "path      | ~/dirty               | only a shell expands",
                "path      | jdbc:mysql://db/ops   | neither a path nor a URI",
                "path      | none://me:secret@b/d  | none://me:******@b/d' holds a password",
                "roll-size | 5mb                   | from 1 kb to 4 mb",
                "roll-size | 64                    | from 1 kb to 4 mb",
                "roll-size | large                 | such as 256kb",
                "folder    | /var/dirty            | folder"
            })
    void aBadOptionIsRefusedByName(String key, String value, String reason) {
        assertThatThrownBy(() -> Managers.open(temp, "filesystem." + key, value))
                .isInstanceOf(IllegalConfigurationException.class)
                .hasMessageContainingAll("dirty-data.filesystem." + key, reason);
    }

    @Test
    void aFolderThatCannotBeWrittenFailsAtStart() throws IOException {
        Path below = Files.createFile(temp.resolve("file")).resolve("dirty");
        assertThatThrownBy(() -> Managers.open(below))
                .hasMessageContainingAll(below.toString(), "Not a directory");
        assertThatThrownBy(() -> Managers.open("none://bucket/dirty"))
                .hasMessageContainingAll("none://bucket/dirty", "scheme 'none'");
    }

    @Test
    void aFolderWithoutAStoreIsNotTakenForACleanOne() {
        assertThatThrownBy(() -> EntryStore.open(temp.toString(), Map.of()))
                .hasMessageContaining("No dirty records are stored in " + temp);
        assertThatThrownBy(() -> EntryStore.open(temp.toString(), Map.of("table", "t")))
                .hasMessageContaining("no tables");
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void aLaterFormatIsRefused() throws IOException {
        Files.writeString(temp.resolve("flink-dirty.json"), "{\"version\":2}\n");
        assertThatThrownBy(() -> Managers.open(temp)).hasMessageContaining("format version 2");
        assertThatThrownBy(() -> EntryStore.open(temp.toString(), Map.of()))
                .hasMessageContaining("format version 2");
        assertThat(temp.toFile().list()).containsExactly("flink-dirty.json");
    }

    @Test
    void aRunningWriterWhoseRecordWasPurgedStoresItAgain() throws Exception {
        DirtyManager manager = Managers.open(temp);
        EntryStore.open(temp.toString(), Map.of())
                .purge(EntryFilter.ALL.until(Instant.now().plusSeconds(1)), false, count -> {});
        assertThat(temp.resolve("writers")).isEmptyDirectory();

        manager.collect("late", new NumberFormatException(), null);
        manager.close();
        assertThat(temp.resolve("writers").toFile().list()).hasSize(1);
    }

    /** Without the record, nothing could hide the entry once a restart has collected it again. */
    @Test
    void aPurgedWriterStoresNoEntryBeforeItsRecord() throws Exception {
        DirtyManager manager = Managers.open(temp, "retry-time", "10ms");
        FileUtils.deleteDirectory(temp.resolve("writers").toFile());
        Files.createFile(temp.resolve("writers"));

        manager.collect("late", new NumberFormatException(), null);

        assertThatThrownBy(manager::flush).hasMessageContaining("could not be stored");
        var unused = catchThrowable(manager::close);
        assertThat(temp.resolve("entries")).isEmptyDirectory();
    }

    @Test
    void aFolderThatIsDeletedUnderAJobIsMadeAgain() throws Exception {
        Path folder = temp.resolve("dirty");
        DirtyManager manager = Managers.open(folder, "batch-size", "1");
        EntryStore store = EntryStore.open(folder.toString(), Map.of());
        manager.collect("first", new NumberFormatException(), null);
        await().until(() -> Site.rows(store).size() == 1);
        FileUtils.deleteDirectory(folder.toFile());

        manager.collect("second", new NumberFormatException(), null);
        manager.close();
        assertThat(Site.rows(EntryStore.open(folder.toString(), Map.of())))
                .containsExactly("second");
    }

    private static void collect(String path, String record) throws Exception {
        DirtyManager manager = Managers.open(path);
        manager.collect(record, new NumberFormatException(), null);
        manager.close();
    }
}
