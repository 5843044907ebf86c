package io.github.flinkdirty.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.testing.FlinkDistribution;
import io.github.flinkdirty.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Someone with Maven and Flink on the PATH, and nothing of flink-dirty. Their local repository
 * links to every other artifact of this machine's, so that nothing is downloaded twice.
 */
final class Newcomer {

    private static final Path OUR_GROUP = Path.of("io/github/flinkdirty");

    final Path home;
    private final Path repository;

    Newcomer(Path home, FlinkDistribution flink) throws IOException {
        this.home = home;
        this.repository = home.resolve("repository");
        Path from = Path.of(System.getProperty("local.repository"));
        Path to = repository;
        for (Path step : OUR_GROUP) {
            Files.createDirectories(to);
            try (Stream<Path> folders =
                    Files.isDirectory(from) ? Files.list(from) : Stream.empty()) {
                for (Path other : folders.filter(folder -> !folder.endsWith(step)).toList()) {
                    Files.createSymbolicLink(to.resolve(other.getFileName()), other);
                }
            }
            from = from.resolve(step);
            to = to.resolve(step);
        }
        Path bin = Files.createDirectories(home.resolve("bin"));
        script(bin.resolve("flink"), flink.client(List.of()));
        script(
                bin.resolve("mvn"),
                List.of(
                        "env",
                        "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
                        System.getProperty("maven.home") + "/bin/mvn",
                        "--batch-mode",
                        "-Dmaven.repo.local=" + repository));
    }

    /** Types the commands in a folder of their home. A failure throws, with the output. */
    String run(String folder, String commands) {
        return Programs.run(
                "bash",
                "-ec",
                "PATH=\"$1/bin:$PATH\"; cd \"$1/$2\"\n" + commands,
                "bash",
                home.toString(),
                folder);
    }

    void write(String file, String content) throws IOException {
        Files.createDirectories(home.resolve(file).getParent());
        Files.writeString(home.resolve(file), content);
    }

    /** Where their local repository has our artifacts. */
    Path installed() {
        return repository.resolve(OUR_GROUP);
    }

    private static void script(Path file, List<String> command) throws IOException {
        Files.writeString(
                file,
                command.stream()
                        .map(word -> "'" + word.replace("'", "'\\''") + "'")
                        .collect(Collectors.joining(" ", "#!/bin/sh\nexec ", " \"$@\"\n")));
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }
}
