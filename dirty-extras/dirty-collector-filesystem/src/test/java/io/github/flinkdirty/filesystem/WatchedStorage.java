package io.github.flinkdirty.filesystem;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.util.function.SupplierWithException;
import org.apache.flink.util.function.ThrowingRunnable;

/** A local folder that records what is read, and lets a test act before or after any one call. */
class WatchedStorage implements Storage {

    final List<String> read = new ArrayList<>();

    private final Storage real;
    private int stepsLeft = -1;
    private ThrowingRunnable<IOException> action = () -> {};

    WatchedStorage(Path root) {
        // Flink's local file system forces nothing, so a test can try every step quickly.
        real = new FlinkStorage("file://" + root);
    }

    /** Step 0 is before the next call, step 1 after it, and so on. */
    void at(int step, ThrowingRunnable<IOException> action) {
        this.stepsLeft = step;
        this.action = action;
    }

    /** Whether the action has run. If not, it never will. */
    boolean hasActed() {
        boolean acted = stepsLeft < 0;
        stepsLeft = -1;
        return acted;
    }

    @Override
    public void createFolder(String folder) throws IOException {
        run(() -> real.createFolder(folder));
    }

    @Override
    public List<String> list(String folder) throws IOException {
        return call(() -> real.list(folder));
    }

    @Override
    public boolean exists(String file) throws IOException {
        return call(() -> real.exists(file));
    }

    @Override
    public Optional<byte[]> read(String file) throws IOException {
        read.add(file);
        return call(() -> real.read(file));
    }

    @Override
    public void write(String file, byte[] content) throws IOException {
        run(() -> real.write(file, content));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        run(() -> real.rename(from, to));
    }

    @Override
    public void delete(String file) throws IOException {
        run(() -> real.delete(file));
    }

    private void run(ThrowingRunnable<IOException> work) throws IOException {
        step();
        work.run();
        step();
    }

    private <T> T call(SupplierWithException<T, IOException> work) throws IOException {
        step();
        T result = work.get();
        step();
        return result;
    }

    private void step() throws IOException {
        if (stepsLeft >= 0 && stepsLeft-- == 0) {
            action.run();
        }
    }
}
