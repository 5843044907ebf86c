package io.github.flinkdirty.internal.flink;

import io.github.flinkdirty.text.Texts;
import java.util.concurrent.ThreadFactory;
import org.apache.flink.annotation.Internal;

/** Threads that work for a subtask. */
@Internal
public final class DaemonThreads {

    private DaemonThreads() {}

    /** They are daemons with the user-code class loader, and are named after the subtask. */
    public static ThreadFactory named(String role, TaskContext task) {
        String name =
                role
                        + " "
                        + Texts.cut(Texts.oneLine(task.operatorName()), 80)
                        + " #"
                        + task.subtask();
        ClassLoader userCode = task.userCode().asClassLoader();
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            thread.setContextClassLoader(userCode);
            return thread;
        };
    }
}
