package io.github.flinkdirty.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.internal.text.JsonDocuments;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * One open of one subtask, which numbers its entries from 1. Immutable.
 *
 * <p>A store that shows each record once keeps every writer, also one without entries, and gives
 * them all to {@link History} when it is read:
 *
 * <pre>{@code
 * protected void open() throws IOException {
 *     Writer writer = getContext().getWriter();
 *     store.put(writer.getId(), writer.toJson());
 * }
 * }</pre>
 *
 * <p>A <i>run</i> is one submission of a job. A <i>job key</i> is shared by a run and all that are
 * resumed from its savepoints.
 */
@PublicEvolving
public final class Writer {

    private static final int VERSION = 1;

    private final String id;
    private final String jobId;
    private final String jobName;
    private final String jobKey;
    private final String runKey;
    private final String operatorId;
    private final String operatorName;
    private final int subtask;
    private final int parallelism;
    private final String graphId;
    private final int attempt;
    private final OptionalLong restoredCheckpointId;
    private final @Nullable Origin origin;

    private Writer(Builder builder) {
        id = builder.id;
        jobId = builder.jobId;
        jobName = builder.jobName;
        jobKey = builder.jobKey.isEmpty() ? id : builder.jobKey;
        runKey = builder.runKey.isEmpty() ? id : builder.runKey;
        operatorId = builder.operatorId;
        operatorName = builder.operatorName;
        subtask = builder.subtask;
        parallelism = builder.parallelism;
        graphId = builder.graphId;
        attempt = builder.attempt;
        restoredCheckpointId = builder.restoredCheckpointId;
        origin = builder.origin;
    }

    /** Builds a writer with a new id. The library does so for each subtask; a test may too. */
    public static Builder builder(Instant openTime) {
        return new Builder(WriterIds.next(openTime.toEpochMilli()));
    }

    /**
     * Reads what {@link #toJson} of this or an earlier release wrote.
     *
     * @throws IOException if it is something else
     */
    public static Writer fromJson(String json) throws IOException {
        JsonNode node = JsonDocuments.read(json.getBytes(UTF_8), "A writer", VERSION);
        String id = node.path("id").asText();
        if (!WriterIds.isValid(id) || node.path("parallelism").asInt() < 1) {
            throw new IOException("A writer lacks its id or its parallelism.");
        }
        Builder writer =
                new Builder(id)
                        .job(node.path("jobId").asText(), node.path("jobName").asText())
                        .keys(node.path("jobKey").asText(), node.path("runKey").asText())
                        .operator(node.path("operatorId").asText(), node.path("operator").asText())
                        .subtask(node.path("subtask").asInt(), node.path("parallelism").asInt())
                        .attempt(node.path("graphId").asText(), node.path("attempt").asInt());
        if (node.hasNonNull("restored")) {
            writer.restored(node.get("restored").asLong());
        }
        if (node.hasNonNull("origin")) {
            JsonNode origin = node.get("origin");
            List<String> parents = new ArrayList<>();
            origin.path("parents").forEach(parent -> parents.add(parent.asText()));
            writer.origin(
                    origin.path("runKey").asText(), origin.path("checkpoint").asLong(), parents);
        }
        return writer.build();
    }

    /** One line, with the version of its format. */
    public String toJson() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("version", VERSION);
        fields.put("id", id);
        fields.put("jobId", jobId);
        fields.put("jobName", jobName);
        fields.put("jobKey", jobKey);
        fields.put("runKey", runKey);
        fields.put("operatorId", operatorId);
        fields.put("operator", operatorName);
        fields.put("subtask", subtask);
        fields.put("parallelism", parallelism);
        fields.put("graphId", graphId);
        fields.put("attempt", attempt);
        restoredCheckpointId.ifPresent(checkpoint -> fields.put("restored", checkpoint));
        if (origin != null) {
            fields.put(
                    "origin",
                    new TreeMap<>(
                            Map.of(
                                    "runKey", origin.runKey,
                                    "checkpoint", origin.checkpointId,
                                    "parents", origin.parents)));
        }
        return new String(JsonDocuments.write(fields), UTF_8);
    }

    /** Sixteen digits and lower-case letters, which sort by {@link #getOpenTime}. */
    public String getId() {
        return id;
    }

    /** When the subtask was created, by its machine's clock. */
    public Instant getOpenTime() {
        return Instant.ofEpochMilli(WriterIds.millisOf(id));
    }

    /** Flink's id of the job. */
    public String getJobId() {
        return jobId;
    }

    /** The name of the job. */
    public String getJobName() {
        return jobName;
    }

    /** At most 32 characters. A subtask that a rescale left without state starts a new one. */
    public String getJobKey() {
        return jobKey;
    }

    /** At most 32 characters, the same in all subtasks of a run and through all its failovers. */
    public String getRunKey() {
        return runKey;
    }

    /** Flink's id of the operator, which follows from its uid. */
    public String getOperatorId() {
        return operatorId;
    }

    /** The name of the operator. */
    public String getOperatorName() {
        return operatorName;
    }

    /** The index of the subtask, from 0. */
    public int getSubtask() {
        return subtask;
    }

    /** How many subtasks the operator has. */
    public int getParallelism() {
        return parallelism;
    }

    /** Flink's execution graph: new with each JobMaster, and each rescale within a run. */
    public String getGraphId() {
        return graphId;
    }

    /** Counts the restarts of this subtask within its graph, from 0. */
    public int getAttempt() {
        return attempt;
    }

    /**
     * The checkpoint from which its records come, as Flink numbers it: 0 for the start of the
     * input, and empty if earlier records are not known to come again.
     */
    public OptionalLong getRestoredCheckpointId() {
        return restoredCheckpointId;
    }

    /** Where its state comes from; empty if it got none. */
    public Optional<Origin> getOrigin() {
        return Optional.ofNullable(origin);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Writer && id.equals(((Writer) other).id);
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }

    /** The id. */
    @Override
    public String toString() {
        return id;
    }

    /** A checkpoint or savepoint, as the restored state describes it. Immutable. */
    public static final class Origin {

        private final String runKey;
        private final long checkpointId;
        private final List<String> parents;

        Origin(String runKey, long checkpointId, Collection<String> parents) {
            this.runKey = runKey;
            this.checkpointId = checkpointId;
            this.parents = List.copyOf(parents);
        }

        /** The run that took it. */
        public String getRunKey() {
            return runKey;
        }

        /** Its id in that run, which stays when Flink's State Processor API rewrites it. */
        public long getCheckpointId() {
            return checkpointId;
        }

        /** The ids of the writers whose state was restored. State of version 1 names none. */
        public List<String> getParents() {
            return parents;
        }
    }

    /** Sets the values of a writer. By default it is alone in a job of its own. */
    public static final class Builder {

        private final String id;
        private String jobId = "";
        private String jobName = "";
        private String jobKey = "";
        private String runKey = "";
        private String operatorId = "";
        private String operatorName = "";
        private int subtask;
        private int parallelism = 1;
        private String graphId = "";
        private int attempt;
        private OptionalLong restoredCheckpointId = OptionalLong.empty();
        private @Nullable Origin origin;

        private Builder(String id) {
            this.id = id;
        }

        /** Sets Flink's id and name of the job. */
        public Builder job(String id, String name) {
            this.jobId = id;
            this.jobName = name;
            return this;
        }

        /** See {@link Writer#getJobKey} and {@link Writer#getRunKey}. */
        public Builder keys(String jobKey, String runKey) {
            this.jobKey = jobKey;
            this.runKey = runKey;
            return this;
        }

        /** Sets Flink's id and name of the operator. */
        public Builder operator(String id, String name) {
            this.operatorId = id;
            this.operatorName = name;
            return this;
        }

        /** See {@link Writer#getSubtask} and {@link Writer#getParallelism}. */
        public Builder subtask(int index, int parallelism) {
            this.subtask = index;
            this.parallelism = parallelism;
            return this;
        }

        /** See {@link Writer#getGraphId} and {@link Writer#getAttempt}. */
        public Builder attempt(String graphId, int attempt) {
            this.graphId = graphId;
            this.attempt = attempt;
            return this;
        }

        /** See {@link Writer#getRestoredCheckpointId}. */
        public Builder restored(long checkpointId) {
            this.restoredCheckpointId = OptionalLong.of(checkpointId);
            return this;
        }

        /** See {@link Origin}. */
        public Builder origin(String runKey, long checkpointId, Collection<String> parents) {
            this.origin = new Origin(runKey, checkpointId, parents);
            return this;
        }

        /** Returns the writer. */
        public Writer build() {
            return new Writer(this);
        }
    }
}
