package io.github.flinkdirty.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/**
 * Programs that conda-forge lacks, from the machine's APT sources. They are unpacked into the cache
 * with the libraries that the machine lacks, so this needs no root and installs nothing.
 */
final class DebianPackages {

    private DebianPackages() {}

    /** Returns the folder that stands for {@code /}, unless it is not cached and APT is missing. */
    static Optional<Path> unpack(String... packages) {
        return Programs.cached(
                "debian-" + packages[0],
                "apt-get",
                (aptGet, root) -> {
                    Path apt = root.resolve("apt");
                    Files.createDirectories(apt.resolve("lists/partial"));
                    Files.createDirectories(apt.resolve("archives/partial"));
                    run(aptGet, apt, List.of("update"));
                    List<String> download =
                            new ArrayList<>(
                                    List.of(
                                            "install",
                                            "--yes",
                                            "--download-only",
                                            "--reinstall",
                                            "--no-install-recommends"));
                    Collections.addAll(download, packages);
                    run(aptGet, apt, download);
                    try (DirectoryStream<Path> archives =
                            Files.newDirectoryStream(apt.resolve("archives"), "*.deb")) {
                        for (Path archive : archives) {
                            Programs.run("dpkg-deb", "-x", archive.toString(), root.toString());
                        }
                    }
                    FileUtils.deleteDirectory(apt.toFile());
                });
    }

    /** The words before a command that let it find the libraries which were unpacked with it. */
    static List<String> launcher(Path root) {
        try (Stream<Path> folders =
                Files.find(root, 3, (path, kind) -> path.toString().endsWith("-linux-gnu"))) {
            return List.of(
                    "env",
                    "LD_LIBRARY_PATH="
                            + folders.map(Path::toString).collect(Collectors.joining(":")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void run(Path aptGet, Path state, List<String> arguments) {
        List<String> command = new ArrayList<>();
        Collections.addAll(command, aptGet.toString(), "-o", "Debug::NoLocking=1");
        Collections.addAll(command, "-o", "Dir::Cache=" + state);
        Collections.addAll(command, "-o", "Dir::State::Lists=" + state.resolve("lists"));
        command.addAll(arguments);
        Programs.run(command.toArray(new String[0]));
    }
}
