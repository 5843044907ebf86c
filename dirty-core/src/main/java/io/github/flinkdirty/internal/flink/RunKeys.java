package io.github.flinkdirty.internal.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.failure.DirtyHandlingException;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/**
 * Names one run of a job: the same in all its subtasks and through all its failovers, and different
 * for every submission. The job id will not do, because some deployments fix it.
 */
@Internal
public final class RunKeys {

    /** What a {@code DirtyConfig} answers if it was built with the job. Users cannot set it. */
    public static final ConfigOption<String> SUBMISSION_ID =
            ConfigOptions.key("submission-id").stringType().noDefaultValue();

    private RunKeys() {}

    /**
     * A config built on the TaskManagers has no submission id. One is then drawn on the JobMaster,
     * where it lasts until that is lost; entries may show twice after that, but none is hidden.
     */
    public static String of(TaskContext task, Optional<String> submissionId) {
        String drawn = submissionId.orElseGet(() -> drawOnJobMaster(task));
        return keyOf(task.jobId() + drawn);
    }

    /**
     * A job key for a subtask that was restored without state, as from a savepoint that is older
     * than its guard. Runs of one name that start from one savepoint get the same.
     */
    public static Optional<String> ofSavepoint(TaskContext task, OptionalLong restoredFrom) {
        // Flink tells a task of no restore if none of its operators had state.
        String rest = "#" + restoredFrom.orElse(0) + "#" + task.jobName();
        return task.savepointPath()
                .map(path -> keyOf(path.replaceFirst("/*(_metadata)?$", "") + rest));
    }

    private static String keyOf(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
    }

    private static String drawOnJobMaster(TaskContext task) {
        try {
            return task.reachesJobMaster()
                    ? task.callJobMaster("run", new DrawOnce())
                    : UUID.randomUUID().toString();
        } catch (IOException e) {
            throw new DirtyHandlingException("Could not reach the JobManager.", e);
        }
    }

    private static final class DrawOnce implements AggregateFunction<String, String, String> {

        private static final long serialVersionUID = 1L;

        @Override
        public String createAccumulator() {
            return UUID.randomUUID().toString();
        }

        @Override
        public String add(String unused, String drawn) {
            return drawn;
        }

        @Override
        public String getResult(String drawn) {
            return drawn;
        }

        @Override
        public String merge(String drawn, String other) {
            return drawn;
        }
    }
}
