package io.github.flinkdirty.filesystem;

import static java.util.stream.Collectors.toList;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.function.FunctionWithException;

/** A folder on one of Flink's file systems, with the plug-ins and settings of the JVM's Flink. */
final class FlinkStorage implements Storage {

    private final Path root;

    FlinkStorage(String uri) {
        this.root = new Path(uri);
    }

    @Override
    public void createFolder(String folder) throws IOException {
        if (!call(files -> files.mkdirs(path(folder)))) {
            throw new IOException("Could not create " + path(folder));
        }
    }

    @Override
    public List<String> list(String folder) throws IOException {
        try {
            FileStatus[] found = call(files -> files.listStatus(path(folder)));
            return found == null
                    ? List.of()
                    : Stream.of(found).map(file -> file.getPath().getName()).collect(toList());
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }

    @Override
    public boolean exists(String file) throws IOException {
        return call(files -> files.exists(path(file)));
    }

    @Override
    public Optional<byte[]> read(String file) throws IOException {
        try {
            return call(
                    files -> {
                        try (InputStream in = files.open(path(file))) {
                            return Optional.of(in.readAllBytes());
                        }
                    });
        } catch (FileNotFoundException e) {
            return Optional.empty();
        } catch (IOException e) {
            // Each file system has its own exception for a file that goes while it is read.
            if (exists(file)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** A closed file is as durable as a checkpoint, whose files Flink does not sync either. */
    @Override
    public void write(String file, byte[] content) throws IOException {
        call(
                files -> {
                    try (OutputStream out =
                            files.create(path(file), FileSystem.WriteMode.OVERWRITE)) {
                        out.write(content);
                    }
                    return true;
                });
    }

    @Override
    public void rename(String from, String to) throws IOException {
        try {
            if (!call(files -> files.rename(path(from), path(to)))) {
                throw new IOException("Could not rename " + path(from) + " to " + path(to));
            }
        } catch (IOException e) {
            // Some file systems answer a name that is taken with false, and some throw.
            if (!exists(to)) {
                throw e;
            }
            delete(from);
        }
    }

    @Override
    public void delete(String file) throws IOException {
        if (!call(files -> files.delete(path(file), false)) && exists(file)) {
            throw new IOException("Could not delete " + path(file));
        }
    }

    @Override
    public String toString() {
        return root.toString();
    }

    private Path path(String relative) {
        return new Path(root, relative);
    }

    /** Cloud clients throw unchecked exceptions, which would be blamed on the entries. */
    private <T> T call(FunctionWithException<FileSystem, T, IOException> work) throws IOException {
        try {
            return work.apply(root.getFileSystem());
        } catch (RuntimeException e) {
            throw new IOException(e);
        }
    }
}
