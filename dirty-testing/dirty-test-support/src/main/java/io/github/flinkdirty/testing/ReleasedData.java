package io.github.flinkdirty.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * What a release has stored, kept under {@code released/} in this module's resources: the tables
 * and the savepoint of one job, which went on for a while after the savepoint. Never change them.
 */
public enum ReleasedData {
    V1,
    V2;

    /** The job's name. */
    public static final String JOB = "released";

    /** Creates the tables and views, with their rows. */
    public void loadInto(TestDatabase db) throws IOException {
        db.executeScript(read("tables.sql"));
    }

    /** The query that gave {@link #viewRows}. */
    public String viewQuery() throws IOException {
        return view().get(0);
    }

    /** What the view showed. */
    public List<String> viewRows() throws IOException {
        List<String> lines = view();
        return lines.subList(1, lines.size());
    }

    /** Puts the savepoint into the folder, and returns its path for Flink. */
    public String savepointIn(Path folder) throws IOException {
        return Files.write(folder.resolve("_metadata"), read("_metadata")).toUri().toString();
    }

    private List<String> view() throws IOException {
        return new String(read("view.txt"), UTF_8).lines().collect(Collectors.toList());
    }

    private byte[] read(String file) throws IOException {
        String path = "/released/" + name().toLowerCase(Locale.ROOT) + "/" + file;
        try (InputStream content =
                requireNonNull(ReleasedData.class.getResourceAsStream(path), path)) {
            return content.readAllBytes();
        }
    }
}
