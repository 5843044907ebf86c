package io.github.flinkdirty.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.function.BiConsumerWithException;

/** Finds the server programs that tests run, and installs them from conda-forge if need be. */
public final class Programs {

    private static final Path CACHE =
            Path.of(
                    System.getenv()
                            .getOrDefault(
                                    "XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
                    "flink-dirty");

    private Programs() {}

    /** Looks on the PATH, then in the cache, where micromamba installs the package once. */
    public static Optional<Path> find(String program, String condaPackage) {
        return onPath(program)
                .or(
                        () ->
                                install(condaPackage)
                                        .map(prefix -> prefix.resolve("bin").resolve(program)));
    }

    /** Skips the test with a loud message, or fails it where {@code CI} is true. */
    public static RuntimeException missing(String what) {
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            return new IllegalStateException("CI must not skip tests. " + what);
        }
        System.err.println(
                "\n" + "!".repeat(100) + "\n!! TEST SKIPPED. " + what + "\n" + "!".repeat(100));
        return new org.opentest4j.TestAbortedException(what);
    }

    /** Runs a command to its end, and throws with its output if it fails. */
    public static String run(String... command) {
        try {
            Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new IllegalStateException(String.join(" ", command) + " failed:\n" + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** A loopback port that was free a moment ago. */
    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The launcher of the running JVM. */
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    static Optional<Path> onPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /**
     * Returns the folder of the package, unless it is not in the cache and micromamba is missing.
     */
    static Optional<Path> install(String condaPackage, String... options) {
        return cached(
                condaPackage.replace('=', '-'),
                "micromamba",
                (micromamba, prefix) -> {
                    List<String> command =
                            new ArrayList<>(
                                    List.of(
                                            micromamba.toString(),
                                            "create",
                                            "-y",
                                            "-q",
                                            "-p",
                                            prefix.toString(),
                                            "-c",
                                            "conda-forge",
                                            condaPackage));
                    Collections.addAll(command, options);
                    run(command.toArray(new String[0]));
                });
    }

    /**
     * Returns a folder of the cache. If need be it is filled first, by a step that is given the
     * installer's program and the folder.
     */
    @SuppressWarnings("try")
    static synchronized Optional<Path> cached(
            String name, String installer, BiConsumerWithException<Path, Path, IOException> fill) {
        Path prefix = CACHE.resolve(name);
        Path complete = prefix.resolve("installed");
        Optional<Path> program = onPath(installer);
        if (!Files.exists(complete) && program.isPresent()) {
            try (FileChannel lockFile =
                            FileChannel.open(
                                    Files.createDirectories(CACHE).resolve("lock"),
                                    StandardOpenOption.CREATE,
                                    StandardOpenOption.WRITE);
                    FileLock otherBuildsWait = lockFile.lock()) {
                if (!Files.exists(complete)) {
                    FileUtils.deleteDirectory(prefix.toFile());
                    fill.accept(program.get(), prefix);
                    Files.createFile(complete);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return Files.exists(complete) ? Optional.of(prefix) : Optional.empty();
    }
}
