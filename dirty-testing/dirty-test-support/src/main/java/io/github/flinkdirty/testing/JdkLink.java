package io.github.flinkdirty.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gives the build a fixed path to a JDK of another version, from conda-forge. */
public final class JdkLink {

    private JdkLink() {}

    /**
     * Takes the version, and the link to create. Where that version cannot be had, the link leads
     * to the running JDK, so that the tests still run and one of them can say what is missing.
     */
    public static void main(String[] arguments) throws IOException {
        int version = Integer.parseInt(arguments[0]);
        Path link = Path.of(arguments[1]);
        Path home = Path.of(System.getProperty("java.home"));
        if (Runtime.version().feature() != version) {
            // Its dependencies are fonts and X11.
            home =
                    Programs.install("openjdk=" + version, "--no-deps")
                            .map(prefix -> prefix.resolve("lib/jvm"))
                            .orElse(home);
        }
        Files.deleteIfExists(link);
        Files.createSymbolicLink(link, home);
    }
}
