package io.github.flinkdirty.config;

import static org.apache.flink.configuration.ConfigOptions.key;

import java.time.Duration;
import java.util.List;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;

/**
 * Every option, declared once. Each key also works with ChunJun's prefix, {@code
 * chunjun.dirty-data.}. A collector plug-in declares its own under {@code dirty-data.TYPE.}.
 */
@PublicEvolving
public final class DirtyOptions {

    static final String PREFIX = "dirty-data.";

    /** Which collectors store the entries. */
    public static final ConfigOption<String> OUTPUT_TYPE =
            key(PREFIX + "output-type")
                    .stringType()
                    .defaultValue("log")
                    .withDescription(
                            "log (alias default), mysql (alias jdbc), filesystem, kafka or a"
                                    + " plug-in's type; or several, separated by commas.");

    /** The collectors whose outage does not stop the job. */
    public static final ConfigOption<String> BEST_EFFORT =
            key(PREFIX + "best-effort")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "Those of the output types, separated by commas, that the job neither"
                                    + " waits for nor fails with. They may miss entries.");

    /** The operator name that entries carry, in place of Flink's. */
    public static final ConfigOption<String> OPERATOR_NAME =
            key(PREFIX + "operator-name")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The operator name that entries carry, in place of Flink's. In SQL it"
                                    + " is the table's name.");

    /** The dirty count at which the job fails. */
    public static final ConfigOption<Long> MAX_ROWS =
            key(PREFIX + "max-rows")
                    .longType()
                    .defaultValue(0L)
                    .withDescription(
                            "The job fails when its dirty count reaches this: N tolerates N-1, 0"
                                + " and 1 tolerate none, negative is no limit. Unset beside a ratio"
                                + " or window limit, it is no limit.");

    /** The count of entries that could not be stored at which a task fails. */
    public static final ConfigOption<Long> MAX_COLLECT_FAILED_ROWS =
            key(PREFIX + "max-collect-failed-rows")
                    .longType()
                    .defaultValue(0L)
                    .withDescription(
                            "The rule of max-rows, for the entries that the collector of one"
                                    + " subtask could not store.");

    /** The dirty share of an operator's records above which the job fails. */
    public static final ConfigOption<String> MAX_RATIO =
            key(PREFIX + "max-ratio")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The job fails when the dirty share of an operator's records exceeds"
                                    + " this. Write 0.01 or 1%.");

    /** How many records a share needs before it is judged. */
    public static final ConfigOption<Long> MIN_SAMPLE =
            key(PREFIX + "min-sample")
                    .longType()
                    .defaultValue(100L)
                    .withDescription("A share is judged only once it rests on this many records.");

    /** The length of the sliding window. */
    public static final ConfigOption<Duration> WINDOW_SIZE =
            key(PREFIX + "window.size")
                    .durationType()
                    .noDefaultValue()
                    .withDescription("The length of the sliding window, in processing time.");

    /** The dirty count within the window at which the job fails. */
    public static final ConfigOption<Long> WINDOW_MAX_ROWS =
            key(PREFIX + "window.max-rows")
                    .longType()
                    .noDefaultValue()
                    .withDescription("The rule of max-rows, within the window.");

    /** The dirty share within the window above which the job fails. */
    public static final ConfigOption<String> WINDOW_MAX_RATIO =
            key(PREFIX + "window.max-ratio")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The rule of max-ratio, within the window.");

    /** Whether limits hold for the job or for each subtask. */
    public static final ConfigOption<LimitScope> LIMIT_SCOPE =
            key(PREFIX + "limit.scope")
                    .enumType(LimitScope.class)
                    .defaultValue(LimitScope.JOB)
                    .withDescription("job, or subtask to apply every limit to each subtask alone.");

    /** The name under which operators share their counts. */
    public static final ConfigOption<String> LIMIT_BUDGET =
            key(PREFIX + "limit.budget")
                    .stringType()
                    .defaultValue("default")
                    .withDescription(
                            "Operators with the same budget name share max-rows and"
                                    + " window.max-rows.");

    /** Whether a resumed job starts its counts afresh. */
    public static final ConfigOption<Boolean> LIMIT_RESET_ON_RESUME =
            key(PREFIX + "limit.reset-on-resume")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Start the counts at zero when the job is resumed from a savepoint or"
                                    + " retained checkpoint. A failover never resets them.");

    /** How often a subtask reports its counts. */
    public static final ConfigOption<Duration> LIMIT_CHECK_INTERVAL =
            key(PREFIX + "limit.check-interval")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(1))
                    .withDescription(
                            "How often a subtask reports changed counts and returns unused quota.");

    /** How long a limit waits for silent subtasks. */
    public static final ConfigOption<Duration> LIMIT_RESTART_GRACE =
            key(PREFIX + "limit.restart-grace")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(10))
                    .withDescription(
                            "How long a limit waits, after a restart, for the other subtasks to"
                                    + " report their restored counts.");

    /** The memory of one subtask's queue. */
    public static final ConfigOption<MemorySize> QUEUE_SIZE =
            key(PREFIX + "queue-size")
                    .memoryType()
                    .defaultValue(MemorySize.ofMebiBytes(16))
                    .withDescription(
                            "The memory that one subtask's unstored entries may take. Past it,"
                                    + " collect() blocks.");

    /** The size past which a payload is cut. */
    public static final ConfigOption<MemorySize> MAX_PAYLOAD_SIZE =
            key(PREFIX + "max-payload-size")
                    .memoryType()
                    .defaultValue(MemorySize.ofMebiBytes(1))
                    .withDescription(
                            "A longer payload is cut, marked, and stored with its true size.");

    /** The fields whose values are masked. */
    public static final ConfigOption<String> MASK_FIELDS =
            key(PREFIX + "mask.fields")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "Names of fields to mask at any depth, separated by commas. A payload"
                                    + " that is neither JSON nor an object is then withheld.");

    /** The regular expression whose matches are masked. */
    public static final ConfigOption<String> MASK_PATTERN =
            key(PREFIX + "mask.pattern")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "A Java regular expression whose matches are masked in payload,"
                                    + " message, field and position. Join several with |.");

    /** Whether entries go without payload and message. */
    public static final ConfigOption<Boolean> MASK_WITHHOLD_PAYLOAD =
            key(PREFIX + "mask.withhold-payload")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Keep no payload, and no exception message, which may quote it.");

    /** How long an outage is retried. */
    public static final ConfigOption<Duration> RETRY_TIME =
            key(PREFIX + "retry-time")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(60))
                    .withDescription(
                            "How long an unreachable store, or the target of an isolating sink, is"
                                    + " retried.");

    /** How long one call to a store may take. */
    public static final ConfigOption<Duration> STORE_TIMEOUT =
            key(PREFIX + "store-timeout")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(20))
                    .withDescription("The connect and socket time-out towards the store.");

    /** How long closing waits for the queue to drain. */
    public static final ConfigOption<Duration> CLOSE_TIMEOUT =
            key(PREFIX + "close-timeout")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(5))
                    .withDescription(
                            "How long close() waits for the queue to drain. What is left goes to"
                                    + " the task log.");

    /** Which entries the log collector prints. */
    public static final ConfigOption<Long> LOG_PRINT_INTERVAL =
            key(PREFIX + "log.print-interval")
                    .longType()
                    .defaultValue(1L)
                    .withDescription("Log every Nth entry of a subtask; 0 or less logs none.");

    /** Where the MySQL collector connects. */
    public static final ConfigOption<String> JDBC_URL =
            key(PREFIX + "jdbc.url")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("jdbc:mysql://HOST:PORT/DATABASE");

    /** The MySQL user. */
    public static final ConfigOption<String> JDBC_USERNAME =
            key(PREFIX + "jdbc.username")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The MySQL user.");

    /** The MySQL password. */
    public static final ConfigOption<String> JDBC_PASSWORD =
            key(PREFIX + "jdbc.password")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The MySQL password.");

    /** The environment variable that holds the MySQL password. */
    public static final ConfigOption<String> JDBC_PASSWORD_ENV =
            key(PREFIX + "jdbc.password-env")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "An environment variable of the TaskManagers that holds the password.");

    /** The database of the MySQL tables. */
    public static final ConfigOption<String> JDBC_DATABASE =
            key(PREFIX + "jdbc.database")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The database, in place of the one in the URL.");

    /** The name of the MySQL view, or of a ChunJun table. */
    public static final ConfigOption<String> JDBC_TABLE =
            key(PREFIX + "jdbc.table")
                    .stringType()
                    .defaultValue("dirty_data")
                    .withDescription(
                            "The name of the view, which is also the prefix of its tables; or an"
                                    + " existing ChunJun table.");

    /** The most entries that a collector gets at once. */
    public static final ConfigOption<Integer> BATCH_SIZE =
            key(PREFIX + "batch-size")
                    .intType()
                    .defaultValue(1000)
                    .withFallbackKeys(PREFIX + "jdbc.batch-size")
                    .withDescription("The most entries in a batch.");

    /** How long an entry waits for its batch to fill. */
    public static final ConfigOption<Duration> BATCH_FLUSH_INTERVAL =
            key(PREFIX + "batch-flush-interval")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(1))
                    .withFallbackKeys(PREFIX + "jdbc.batch-flush-interval")
                    .withDescription("How long an entry waits for its batch to fill.");

    /** ChunJun's name for {@link #BATCH_SIZE}. */
    public static final ConfigOption<Integer> JDBC_BATCH_SIZE =
            key(PREFIX + "jdbc.batch-size")
                    .intType()
                    .defaultValue(BATCH_SIZE.defaultValue())
                    .withFallbackKeys(BATCH_SIZE.key())
                    .withDescription("Another name for batch-size.");

    /** ChunJun's name for {@link #BATCH_FLUSH_INTERVAL}. */
    public static final ConfigOption<Duration> JDBC_BATCH_FLUSH_INTERVAL =
            key(PREFIX + "jdbc.batch-flush-interval")
                    .durationType()
                    .defaultValue(BATCH_FLUSH_INTERVAL.defaultValue())
                    .withFallbackKeys(BATCH_FLUSH_INTERVAL.key())
                    .withDescription("Another name for batch-flush-interval.");

    static final ConfigOption<String> DIR =
            key(PREFIX + "dir")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("Accepted and ignored: plug-ins come from the class path.");

    static final List<ConfigOption<?>> ALL =
            List.of(
                    OUTPUT_TYPE,
                    BEST_EFFORT,
                    OPERATOR_NAME,
                    MAX_ROWS,
                    MAX_COLLECT_FAILED_ROWS,
                    MAX_RATIO,
                    MIN_SAMPLE,
                    WINDOW_SIZE,
                    WINDOW_MAX_ROWS,
                    WINDOW_MAX_RATIO,
                    LIMIT_SCOPE,
                    LIMIT_BUDGET,
                    LIMIT_RESET_ON_RESUME,
                    LIMIT_CHECK_INTERVAL,
                    LIMIT_RESTART_GRACE,
                    QUEUE_SIZE,
                    MAX_PAYLOAD_SIZE,
                    MASK_FIELDS,
                    MASK_PATTERN,
                    MASK_WITHHOLD_PAYLOAD,
                    RETRY_TIME,
                    STORE_TIMEOUT,
                    CLOSE_TIMEOUT,
                    LOG_PRINT_INTERVAL,
                    JDBC_URL,
                    JDBC_USERNAME,
                    JDBC_PASSWORD,
                    JDBC_PASSWORD_ENV,
                    JDBC_DATABASE,
                    JDBC_TABLE,
                    BATCH_SIZE,
                    BATCH_FLUSH_INTERVAL,
                    JDBC_BATCH_SIZE,
                    JDBC_BATCH_FLUSH_INTERVAL,
                    DIR);

    /** The values of {@link #LIMIT_SCOPE}. */
    public enum LimitScope {
        /** Counts are added up on the JobManager. */
        JOB,
        /** Each subtask judges its own counts and never calls the JobManager for them. */
        SUBTASK
    }

    private DirtyOptions() {}
}
