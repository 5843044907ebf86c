package io.github.flinkdirty.filesystem;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A local or mounted folder. It needs no Flink, whose local file system cannot force a folder. */
final class LocalStorage implements Storage {

    /** Windows cannot open a folder. */
    private static final boolean CAN_FORCE_FOLDERS = File.separatorChar == '/';

    private final Path root;

    LocalStorage(Path root) {
        this.root = root;
    }

    @Override
    public void createFolder(String folder) throws IOException {
        Path path = root.resolve(folder);
        create(path);
        if (!Files.isWritable(path)) {
            throw new AccessDeniedException(path.toString());
        }
    }

    @Override
    public List<String> list(String folder) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(root.resolve(folder))) {
            files.forEach(file -> names.add(file.getFileName().toString()));
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (DirectoryIteratorException e) {
            throw new IOException(e);
        }
        return names;
    }

    @Override
    public boolean exists(String file) {
        return Files.exists(root.resolve(file));
    }

    @Override
    public Optional<byte[]> read(String file) throws IOException {
        try {
            return Optional.of(Files.readAllBytes(root.resolve(file)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public void write(String file, byte[] content) throws IOException {
        try (FileChannel channel = FileChannel.open(root.resolve(file), CREATE_NEW, WRITE)) {
            Channels.newOutputStream(channel).write(content);
            channel.force(true);
        }
    }

    @Override
    public void rename(String from, String to) throws IOException {
        forceFolderOf(Files.move(root.resolve(from), root.resolve(to), ATOMIC_MOVE));
    }

    @Override
    public void delete(String file) throws IOException {
        Files.deleteIfExists(root.resolve(file));
    }

    @Override
    public String toString() {
        return root.toString();
    }

    private static void create(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            if (folder.getParent() != null) {
                create(folder.getParent());
            }
            forceFolderOf(Files.createDirectories(folder));
        }
    }

    /** Without this, a power cut can lose the name of a file whose content is on the disk. */
    private static void forceFolderOf(Path file) throws IOException {
        if (CAN_FORCE_FOLDERS) {
            try (FileChannel folder = FileChannel.open(requireNonNull(file.getParent()), READ)) {
                folder.force(true);
            }
        }
    }
}
