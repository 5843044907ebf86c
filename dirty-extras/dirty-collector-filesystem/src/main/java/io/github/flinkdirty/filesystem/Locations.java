package io.github.flinkdirty.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.text.Secrets;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the name of a folder as people type it. */
final class Locations {

    /** A single letter before the colon is a drive. */
    private static final Pattern SCHEME =
            Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+):(.*)", Pattern.DOTALL);

    private static final Pattern FILE_PATH =
            Pattern.compile("(?://(?:localhost)?(?=/)|(?!//))(/.*)", Pattern.DOTALL);

    private Locations() {}

    /** False for {@code host:3306}, and for a database's URL, with or without its {@code jdbc:}. */
    static boolean isPathOrUri(String location) {
        Matcher uri = SCHEME.matcher(location);
        return !uri.matches()
                || uri.group(1).equalsIgnoreCase("file")
                || (uri.group(2).startsWith("/") && !uri.group(1).matches("mysql|mariadb"));
    }

    /**
     * Touches no file system.
     *
     * @throws IllegalArgumentException with a sentence on what is wrong
     */
    static Storage parse(String location) {
        if (location.isBlank()) {
            throw new IllegalArgumentException("The name of the folder is empty.");
        } else if (location.startsWith("~")) {
            throw refused(location, "begins with ~, which only a shell expands. Write it out.");
        }
        Matcher uri = SCHEME.matcher(location);
        if (!uri.matches()) {
            return local(location);
        } else if (uri.group(1).equalsIgnoreCase("file")) {
            Matcher path = FILE_PATH.matcher(uri.group(2));
            if (!path.matches()) {
                throw refused(
                        location,
                        "needs three slashes, as in file:///var/dirty. Write a relative path"
                                + " without file:.");
            }
            return local(decode(path.group(1)).replaceFirst("^/(?=[a-zA-Z]:/)", ""));
        } else if (Secrets.hasUserInfo(location)) {
            throw refused(location, "holds a password. Put it into Flink's configuration.");
        } else if (!isPathOrUri(location)) {
            throw refused(location, "is neither a path nor a URI such as s3://bucket/dirty.");
        }
        try {
            return new FlinkStorage(location);
        } catch (NoClassDefFoundError e) {
            throw refused(
                    location,
                    "needs Flink's file system for "
                            + uri.group(1)
                            + ". Start the command with Flink's client, which has the plug-ins and"
                            + " their settings: flink run dirty-cli.jar COMMAND --url URL");
        }
    }

    private static Storage local(String path) {
        return new LocalStorage(Path.of(path).toAbsolutePath());
    }

    /** Programs print a space in a URI as %20, and people type a space. */
    private static String decode(String path) {
        return URLDecoder.decode(
                path.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    private static IllegalArgumentException refused(String location, String reason) {
        return new IllegalArgumentException("'" + Secrets.redactUrls(location) + "' " + reason);
    }
}
