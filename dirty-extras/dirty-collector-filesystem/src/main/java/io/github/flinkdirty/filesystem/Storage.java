package io.github.flinkdirty.filesystem;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A folder, with only what both a disk and an object store can do: nothing is appended to or
 * replaced. Paths are relative to it, with slashes.
 */
interface Storage {

    /** Creates the folder and its parents, unless they are there. */
    void createFolder(String folder) throws IOException;

    /** The names in a folder, in any order; none if it is missing. */
    List<String> list(String folder) throws IOException;

    boolean exists(String file) throws IOException;

    /** Nothing if the file is missing. */
    Optional<byte[]> read(String file) throws IOException;

    /** Returns once the content is durable. A failure may leave a part of it. */
    void write(String file, byte[] content) throws IOException;

    /**
     * Makes the file appear whole under its new name, durably. If that name is taken, either file
     * may be the one that stays.
     */
    void rename(String from, String to) throws IOException;

    /** A missing file is no failure. */
    void delete(String file) throws IOException;
}
