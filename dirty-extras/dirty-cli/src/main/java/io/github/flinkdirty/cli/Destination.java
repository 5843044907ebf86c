package io.github.flinkdirty.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Standard output, or a file that appears only once it is complete. */
final class Destination {

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Default: standard output.")
    private @Nullable Path file;

    boolean hasExtension(String extension) {
        return file != null && file.toString().toLowerCase(Locale.ROOT).endsWith(extension);
    }

    void write(Terminal terminal, Content content) throws IOException {
        if (file == null || file.toString().equals("-")) {
            content.writeTo(terminal.out);
            return;
        }
        try {
            if (Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                // A pipe, a device or a link is written to, and never replaced.
                writeTo(file, content);
            } else {
                replace(file.toAbsolutePath(), content);
            }
        } catch (IOException e) {
            throw new IOException("Cannot write " + file + ": " + e, e);
        }
    }

    /** A temporary file is its owner's alone, which suits a file of other people's records. */
    private static void replace(Path target, Content content) throws IOException {
        Path partial =
                Files.createTempFile(requireNonNull(target.getParent()), ".dirty-cli", ".part");
        partial.toFile().deleteOnExit();
        try {
            writeTo(partial, content);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static void writeTo(Path path, Content content) throws IOException {
        try (OutputStream out = Files.newOutputStream(path)) {
            content.writeTo(out);
        }
    }
}
