package io.github.flinkdirty.filesystem;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The folder is behind a link, which in an outage leads to a file, as a lost mount might. */
class LocalCollectorContractTest extends FolderCollectorContract {

    @TempDir Path temp;

    @BeforeEach
    void createFolder() throws IOException {
        Files.createDirectory(temp.resolve("folder"));
        Files.createFile(temp.resolve("file"));
        endOutage();
    }

    @Override
    String url() {
        return "file://" + temp.resolve("link");
    }

    @Override
    protected void beginOutage() throws IOException {
        linkTo("file");
    }

    @Override
    protected void endOutage() throws IOException {
        linkTo("folder");
    }

    private void linkTo(String name) throws IOException {
        Path next = Files.createSymbolicLink(temp.resolve("next"), temp.resolve(name));
        Files.move(next, temp.resolve("link"), ATOMIC_MOVE);
    }
}
