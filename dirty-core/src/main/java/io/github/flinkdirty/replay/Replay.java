package io.github.flinkdirty.replay;

import static java.util.stream.Collectors.toList;
import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.RawRecord;
import io.github.flinkdirty.entry.Traceable;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.EntryStore;
import io.github.flinkdirty.store.StoredEntry;
import io.github.flinkdirty.store.StoredEntry.Status;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.function.SerializableFunction;

/**
 * The open entries of one job, as a bounded stream of the messages that they were made from.
 * Immutable.
 *
 * <pre>{@code
 * DataStream<RawRecord> records = Replay.of(config, "orders").withStage("parse").read(env, "replay");
 * }</pre>
 *
 * <p>An entry is marked replayed once a checkpoint that covers it has completed, so a replay that
 * is killed loses none: the next one sends the unmarked entries again. A repaired entry is sent
 * with its repair. Other cut, masked and withheld payloads are left out, and stay open.
 *
 * <p>Entries with the same job, position and payload are one message that the job has split. It is
 * sent once, so its good parts are written again, and all its entries are marked. The replays of
 * jobs of one name take turns: the second waits, and leaves out what the first has sent meanwhile.
 *
 * <p>A record that fails again stays the same open entry, of the same job, with its new error. For
 * that the job must collect into the same store, and must hand back the record's position as it got
 * it, which begins with a tag that names the entry. Guards do so for a {@link RawRecord} and for
 * any {@link Traceable} that passes its position on. A record that has lost its position becomes a
 * new entry of the replaying job.
 *
 * <h2>While it runs</h2>
 *
 * <p>It reads from the first collector in {@code dirty-data.output-type} that has a store, which
 * must not be best-effort. {@code withIds} takes up to 10,000, and {@code preview} connects from
 * where the job is built.
 *
 * <ul>
 *   <li>A record fails again: The same entry stays open, with its id, job, operator, time,
 *       position, payload and repair. It gets the new cause, stage, field and message, and {@code
 *       failed_replays} rises. It counts against the replaying job's limits.
 *   <li>The payload is cut, masked or withheld, and not repaired: It is left out and stays open.
 *       {@code preview()}, the task log and the metrics {@code DirtyReplay.leftOutCut} and {@code
 *       leftOutMasked} give the counts.
 *   <li>The store does not know the job, the operator or an id: The job fails, without a restart.
 *   <li>The task fails over: The replay goes on from its checkpoint.
 * </ul>
 *
 * <ul>
 *   <li>After a kill, records that were written since the last checkpoint are written again. With a
 *       plain {@code INSERT}, they stay open with {@code Duplicate entry}, to be discarded. An
 *       upsert with a version column avoids that.
 *   <li>If the job holds records in state, as a window or a transactional sink does, resume a
 *       killed replay from its last checkpoint. A fresh one would not send those records again.
 *   <li>A repair counts if it is stored a second before its record is sent. One that comes later is
 *       sent only if the record fails again.
 *   <li>It needs streaming mode with aligned checkpoints, and refuses anything else. It sends at
 *       most 100,000 entries between two checkpoints, and ends at the first checkpoint after its
 *       last entry.
 *   <li>Before it sends, it reads all open entries of its job, operator and stage, however few it
 *       is to send. It keeps about 80 bytes for each, and no payload, in a file under {@code
 *       java.io.tmpdir}.
 *   <li>With several collectors, only the store that it reads is marked. The others get a record
 *       that fails again as a new entry.
 *   <li>In MySQL the account needs {@code SELECT} and {@code UPDATE} on the entry table, and {@code
 *       SELECT} on the other tables, beside a collector's rights. A ChunJun table cannot be
 *       replayed.
 * </ul>
 *
 * <p>To stop a replay, cancel its job, or {@code discard} or {@code purge} its entries. The replay
 * looks at the store again after 100 records or one second, so it sends at most 100 that are no
 * longer open, beside those that are already on their way through the job. If one of these fails
 * again, a discarded entry stays discarded, and a purged one does not come back. The latter needs
 * the job to collect with the same URL or path that it replays from. In a replay into a later step,
 * those that fail again are new entries.
 *
 * <h2>Into a later step</h2>
 *
 * <p>An entry that does not give exactly one record of the type is left out, and stays as it is.
 * {@code preview(type)} counts these and names the field, as do the task log and, without the
 * field, the metric {@code DirtyReplay.leftOutUnfit}. Export them, edit their JSON, and repair
 * them.
 *
 * <ul>
 *   <li>The class or Avro record has a new name, or its fields a new order: It fits.
 *   <li>A field has another type: It fits if the stored value is exactly one of that type, as from
 *       {@code int} to {@code long}. Nothing is rounded, and no text becomes a number.
 *   <li>A field was added, removed or renamed: It is left out. No default is filled in, and no
 *       value dropped.
 *   <li>A subclass or an enum constant that it names is gone: It is left out.
 * </ul>
 *
 * <ul>
 *   <li><b>A record that fails again becomes a new entry</b> of the replaying job, and the old one
 *       is marked, as the record has no room for the entry's name. Give the replaying job the name
 *       of the first, so that {@code --job NAME} and the next replay find it.
 *   <li>Flink's timestamp of the record is not stored. Assign it again before a window. The step's
 *       state is that of the replaying job.
 *   <li>A {@code Row} needs {@code Types.ROW_NAMED} or {@code Types.ROW}, a {@code RowData} its
 *       {@code InternalTypeInfo}, and a {@code GenericRecord} its {@code
 *       GenericRecordAvroTypeInfo}.
 *   <li>Where the declared type does not tell a value's class, the JSON names it in a member {@code
 *       $class} or {@code $types}. Leave those in a repair.
 *   <li>A record with a {@code java.sql} date or time is left out unless the JVM has the time zone
 *       in which it was stored.
 *   <li>As after a shuffle, a {@code transient} field has its initial value, and the texts of an
 *       Avro record have the class that its schema asks for, by default {@code Utf8}.
 *   <li>A {@code Row} that had no names is read by position, so keep the order of its columns.
 *   <li>Left out are also Protobuf messages, JSON trees, Scala's types, {@code Optional}s, cycles,
 *       and objects of your own in a field that is declared as {@code Object}.
 * </ul>
 *
 * <h2>Key, headers and timestamp</h2>
 *
 * <p>{@code RawRecord.getEnvelope()} has them as they were read, and the timestamp is also the
 * record's own in Flink. There are no watermarks before the end, so no record is late. A {@code
 * Traceable} keeps them for the entries of later steps in {@code originalEnvelope()}.
 *
 * <p>For a job that reads with {@code DirtyKafkaSource.read}, call {@code
 * DirtyKafkaSource.replay(records, dirty, schema, name)} in its place. The schema gets each message
 * whole, with its topic, partition and offset. A schema of values alone goes to {@code
 * dirty.deserialize}.
 *
 * <p>Masking leaves out key and headers, and large ones are cut. Such a record is sent with an
 * envelope that is not {@code isWhole()}, and the preview counts it. {@code
 * DirtyKafkaSource.replay} does not show it to the schema, so its entry stays open.
 *
 * <h2>A message with several entries</h2>
 *
 * <ul>
 *   <li>Entries are one message if they have the same job id, position and payload, so a position
 *       must name one message. Entries without a position, with a masked one, or with a masked or
 *       JSON payload are sent one by one.
 *   <li>Choosing one entry, by id, field, cause or time, closes the others too. Those that {@code
 *       withOperator} or {@code withStage} leaves out stay open.
 *   <li>Repair any one of them. The latest repair is sent.
 *   <li>If any part fails again, one entry stays open with the last error: the one whose payload
 *       was sent.
 * </ul>
 *
 * <h2>Two replays at once</h2>
 *
 * <ul>
 *   <li>If the first ends, fails or is cancelled, the second begins at once.
 *   <li>If its process dies, the second begins at once on MySQL, and after 30 seconds on files.
 *   <li>If it is frozen or cut off, the second begins after 30 seconds. The first fails its task
 *       after 25, and sends nothing more until it has the turn again.
 * </ul>
 *
 * <p>In MySQL the turn is a named lock ({@code GET_LOCK}), which needs no grant. It belongs to one
 * server, so both replays must reach the same one. On a server without named locks, as some
 * versions of Galera, replays do not take turns. If the lock's connection alone is cut, both may
 * send for five seconds.
 */
@PublicEvolving
public final class Replay {

    private static final int MAX_IDS = 10_000;
    private static final double MIN_RATE = 0.001;

    private final DirtyConfig config;
    private final Choice choice;

    private Replay(DirtyConfig config, Choice choice) {
        this.config = config;
        this.choice = choice;
    }

    /**
     * Selects the open entries of a job. It connects to nothing yet.
     *
     * @param config the options that they were stored with. It reads from the first collector in
     *     {@code dirty-data.output-type} that has a store
     * @param job the job's id, or its name for all jobs of that name
     * @throws IllegalConfigurationException if none has, or its options are wrong
     */
    public static Replay of(DirtyConfig config, String job) {
        checkArgument(!job.isBlank(), "A replay needs the id or the name of a job.");
        Stores.factory(config, Thread.currentThread().getContextClassLoader()).check(config);
        EntryFilter open = EntryFilter.ALL.withJob(job.strip()).withStatus(Status.OPEN);
        return new Replay(config, new Choice(open));
    }

    /** Only the entries of the operator with this name. */
    public Replay withOperator(String name) {
        return selecting(choice.filter.withOperator(name));
    }

    /** Only the entries of this stage, such as {@code parse} or {@code sink}. */
    public Replay withStage(String stage) {
        return selecting(choice.filter.withStage(stage));
    }

    /** Only the entries that blame this field. */
    public Replay withField(String field) {
        return selecting(choice.filter.withField(field));
    }

    /** Only this cause: a class name, with or without its package, or a trace's fingerprint. */
    public Replay withCause(String cause) {
        return selecting(choice.filter.withCause(cause));
    }

    /** Only the entries collected at this time or later. */
    public Replay since(Instant time) {
        return selecting(choice.filter.since(time));
    }

    /** Only the entries collected before this time. */
    public Replay until(Instant time) {
        return selecting(choice.filter.until(time));
    }

    /**
     * Only these entries, as far as they are open. An id that the job does not have fails the
     * replay and its preview.
     *
     * @param ids from 1 to 10,000, as the command line shows them
     */
    public Replay withIds(Collection<String> ids) {
        checkArgument(
                !ids.isEmpty() && ids.size() <= MAX_IDS,
                "A replay takes from 1 to %s ids, and got %s.",
                MAX_IDS,
                ids.size());
        List<String> stripped = ids.stream().map(String::strip).collect(toList());
        return new Replay(
                config,
                choice.with(choice.filter, stripped, choice.maxRecords, choice.recordsPerSecond));
    }

    /** Only the entries that meet this condition, in place of an earlier one. */
    @Internal
    public Replay where(SerializableFunction<StoredEntry, Boolean> condition) {
        return new Replay(config, choice.where(condition));
    }

    /** Ends after so many records. Entries that are left out do not count. */
    public Replay first(long records) {
        checkArgument(records > 0, "A replay sends at least one record, not %s.", records);
        return new Replay(
                config, choice.with(choice.filter, choice.ids, records, choice.recordsPerSecond));
    }

    /**
     * Sends no more records a second than this, evenly spaced. It may be a fraction, from 0.001.
     */
    public Replay withRate(double recordsPerSecond) {
        checkArgument(
                recordsPerSecond >= MIN_RATE,
                "The rate of a replay is at least %s records a second, not %s.",
                MIN_RATE,
                recordsPerSecond);
        return new Replay(
                config,
                choice.with(choice.filter, choice.ids, choice.maxRecords, recordsPerSecond));
    }

    /**
     * Counts, from this JVM, what a replay would send and leave out now. It changes nothing.
     *
     * @throws IOException if the store cannot be read, or does not know the job
     */
    public ReplayPreview preview() throws IOException {
        return previewAs(Form.raw());
    }

    /** As {@link #preview()}, for a replay as this type. It also tells what does not fit. */
    public ReplayPreview preview(TypeInformation<?> type) throws IOException {
        return previewAs(formOf(type));
    }

    /**
     * Adds the source to a job whose checkpoints are already configured. It has parallelism 1,
     * keeps the order of each subtask that collected, and ends at the first completed checkpoint
     * after its last record. A record that was null has a null value. One that was a message has
     * its envelope, and its timestamp as Flink's. There are no watermarks before the end.
     *
     * @param name the name and uid of the source
     * @throws IllegalConfigurationException if a checkpoint would not show a record to be written
     */
    public DataStream<RawRecord> read(StreamExecutionEnvironment env, String name) {
        return source(env, name, Form.raw(), Types.POJO(RawRecord.class));
    }

    /**
     * As {@link #read(StreamExecutionEnvironment, String)}, for a step after the parser: it sends
     * the POJOs, tuples, rows or Avro records that the step has failed on.
     *
     * <pre>{@code
     * DataStream<Stock> failed =
     *         Replay.of(config, "stock").withOperator("enrich").read(env, "replay", Types.POJO(Stock.class));
     * }</pre>
     *
     * <p>An entry that does not give exactly one record of the type, as after a field was added or
     * removed, is left out and stays as it is. A record has no room for the name of its entry, so
     * if it fails again, its entry is marked and the replaying job has a new one.
     *
     * @param type that of the step's input
     * @throws IllegalArgumentException if no operator, stage or id says which step it is, or if the
     *     type is {@link Traceable}, whose entries hold the source's message
     */
    public <T> DataStream<T> read(
            StreamExecutionEnvironment env, String name, TypeInformation<T> type) {
        return source(env, name, formOf(type), type);
    }

    private <T> Form<T> formOf(TypeInformation<T> type) {
        checkArgument(
                !Traceable.class.isAssignableFrom(type.getTypeClass()),
                "The entries of %s hold the source's message, as it is Traceable. Replay them"
                        + " without a type, through the parser.",
                type.getTypeClass().getName());
        checkArgument(
                choice.filter.getOperator().isPresent()
                        || choice.filter.getStage().isPresent()
                        || !choice.ids.isEmpty(),
                "A replay as a type goes into one step. Name it with withOperator, or the records"
                        + " of other steps would go there too.");
        return Form.of(type);
    }

    private ReplayPreview previewAs(Form<?> form) throws IOException {
        ClassLoader userCode = Thread.currentThread().getContextClassLoader();
        try (EntryStore store = Stores.open(config, SimpleUserCodeClassLoader.create(userCode))) {
            return new ReplayPreview(store, choice, form.open(store.getAddress(), userCode));
        }
    }

    private <T> DataStream<T> source(
            StreamExecutionEnvironment env, String name, Form<T> form, TypeInformation<T> type) {
        CheckpointConfig checkpoints = env.getCheckpointConfig();
        if (!checkpoints.isCheckpointingEnabled()
                || env.getConfiguration().get(ExecutionOptions.RUNTIME_MODE)
                        != RuntimeExecutionMode.STREAMING) {
            throw new IllegalConfigurationException(
                    "A replay marks its entries at checkpoints. Set"
                        + " execution.checkpointing.interval, and leave execution.runtime-mode at"
                        + " STREAMING.");
        } else if (checkpoints.isUnalignedCheckpointsEnabled()) {
            throw new IllegalConfigurationException(
                    "A replay needs aligned checkpoints: an unaligned one completes while its"
                            + " records are still on their way. Turn"
                            + " execution.checkpointing.unaligned.enabled off.");
        }
        return env.fromSource(
                        new ReplaySource<>(config, choice, form),
                        WatermarkStrategy.noWatermarks(),
                        name,
                        type)
                .forceNonParallel()
                .uid(name);
    }

    private Replay selecting(EntryFilter filter) {
        return new Replay(
                config,
                choice.with(filter, choice.ids, choice.maxRecords, choice.recordsPerSecond));
    }
}
