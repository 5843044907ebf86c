package io.github.flinkdirty.cli.internal.store;

import io.github.flinkdirty.cli.internal.summary.Failure;
import io.github.flinkdirty.cli.internal.summary.Slice;
import io.github.flinkdirty.cli.internal.summary.Summary;
import io.github.flinkdirty.cli.internal.summary.Timeline;
import io.github.flinkdirty.mysql.internal.Sql;
import io.github.flinkdirty.mysql.internal.Tables;
import io.github.flinkdirty.mysql.internal.read.Condition;
import io.github.flinkdirty.mysql.internal.read.EntryFilter;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table with ChunJun's seven columns. It has no key, so an id is the row's time, which is
 * indexed, and a checksum of the rest. Its cause is the class that the error text begins with.
 */
final class ChunJunTable implements Store {

    private static final Pattern ID = Pattern.compile("(\\d{1,15})-(\\p{XDigit}{8})");

    private static final String MILLIS = "FLOOR(UNIX_TIMESTAMP(create_time) * 1000)";
    private static final String FROM_TIME = "create_time >= FROM_UNIXTIME(? / 1000)";
    private static final String BEFORE_TIME = "create_time < FROM_UNIXTIME(? / 1000)";
    private static final String CAUSE =
            "TRIM(SUBSTRING_INDEX(SUBSTRING_INDEX(LEFT(IFNULL(error_message, ''), 200), CHAR(10"
                    + " USING ascii), 1), ':', 1))";
    private static final String CHECKSUM =
            "CRC32(CONCAT_WS('|', job_id, operator_name, field_name, dirty_data,"
                    + " LEFT(error_message, 1000)))";

    private final Connection connection;
    private final Tables tables;

    ChunJunTable(Connection connection, Tables tables) {
        this.connection = connection;
        this.tables = tables;
    }

    @Override
    public Summary summarize(EntryFilter filter, int maxSteps) throws SQLException, IOException {
        Condition where = where(filter);
        Timeline timeline =
                Sql.query(
                                connection,
                                "SELECT UNIX_TIMESTAMP(MIN(create_time)) * 1000,"
                                        + " UNIX_TIMESTAMP(MAX(create_time)) * 1000"
                                        + from(where),
                                row -> Timeline.covering(row.getLong(1), row.getLong(2), maxSteps),
                                where.parameters())
                        .get(0);
        Summary summary = new Summary(timeline);
        Rows.stream(
                connection,
                String.format(
                        "SELECT job_id, job_name, operator_name, field_name, %s, %s DIV %s,"
                                + " COUNT(*), MIN(%2$s), MAX(%2$s)%4$s GROUP BY 1, 2, 3, 4, 5, 6",
                        CAUSE, MILLIS, timeline.stepMillis, from(where)),
                where.parameters(),
                row -> add(row, summary));
        return summary;
    }

    @Override
    public List<Entry> newest(EntryFilter filter, int limit) throws SQLException {
        return read(where(filter), Detail.PREVIEW, " ORDER BY create_time DESC LIMIT " + limit);
    }

    @Override
    public Optional<Entry> find(String id, Detail detail) throws SQLException {
        Matcher parts = ID.matcher(id);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "'" + id + "' is not the id of a row in a ChunJun table. list shows the ids.");
        }
        Condition where =
                at(Long.parseLong(parts.group(1)))
                        .and(CHECKSUM + " = ?", Long.parseLong(parts.group(2), 16));
        return read(where, detail, " LIMIT 1").stream().findFirst();
    }

    @Override
    public Optional<Entry> sample(Condition pointer) throws SQLException {
        return read(pointer, Detail.PREVIEW, " LIMIT 1").stream().findFirst();
    }

    @Override
    public void export(EntryFilter filter, Detail detail, EntrySink sink)
            throws SQLException, IOException {
        Condition where = where(filter);
        Rows.stream(
                connection,
                select(where, detail),
                where.parameters(),
                row -> sink.accept(entryOf(row, detail)));
    }

    @Override
    public Cleanup cleanup() throws SQLException {
        throw new SQLException(
                tables.main()
                        + " is a ChunJun table, which has neither keys nor a status. It is only"
                        + " read.");
    }

    private static void add(ResultSet row, Summary summary) throws SQLException {
        Failure failure = new Failure(row.getString(3), null, row.getString(4), row.getString(5));
        Condition latest =
                at(row.getLong(9))
                        .and("job_id = ? AND operator_name = ?", row.getString(1), failure.operator)
                        .and("IFNULL(field_name, '') = ?", Objects.toString(failure.field, ""))
                        .and(CAUSE + " = ?", failure.cause);
        summary.add(
                row.getString(1),
                Objects.toString(row.getString(2), ""),
                failure,
                new Slice("open", row.getLong(7), row.getLong(8), row.getLong(9), latest));
    }

    private static Condition at(long millis) {
        return Condition.ALWAYS.and(FROM_TIME, millis).and(BEFORE_TIME, millis + 1);
    }

    private static Condition where(EntryFilter filter) {
        if (filter.stage != null) {
            throw new IllegalArgumentException("A ChunJun table has no stages. Leave out --stage.");
        }
        Condition where = filter.onOrigin();
        if (filter.field != null) {
            where = where.and("field_name = ?", filter.field);
        }
        if (filter.cause != null) {
            where = where.and(EntryFilter.isClass(CAUSE, filter.cause));
        }
        if (filter.status != null) {
            where = where.and("? = 'open'", filter.status);
        }
        // FROM_UNIXTIME has no value before 1970.
        if (filter.since != null) {
            where = where.and(FROM_TIME, Math.max(0, filter.since.toEpochMilli()));
        }
        if (filter.until != null) {
            where = where.and(BEFORE_TIME, Math.max(0, filter.until.toEpochMilli()));
        }
        return where;
    }

    private List<Entry> read(Condition where, Detail detail, String tail) throws SQLException {
        return Sql.query(
                connection,
                select(where, detail) + tail,
                row -> entryOf(row, detail),
                where.parameters());
    }

    private String select(Condition where, Detail detail) {
        String bytes = "CAST(CONVERT(IFNULL(dirty_data, '') USING utf8mb4) AS BINARY)";
        return String.format(
                "SELECT %s AS millis, %s AS checksum, job_id, job_name, operator_name, field_name,"
                        + " %s AS class, error_message, %s AS bytes, LENGTH(%s) AS size%s",
                MILLIS, CHECKSUM, CAUSE, detail.payload(bytes), bytes, from(where));
    }

    private String from(Condition where) {
        return " FROM " + tables.main() + " WHERE " + where.sql();
    }

    private static Entry entryOf(ResultSet row, Detail detail) throws SQLException {
        Entry entry = new Entry();
        entry.createdMillis = row.getLong("millis");
        entry.id = entry.createdMillis + String.format("-%08x", row.getLong("checksum"));
        entry.jobId = row.getString("job_id");
        entry.jobName = Objects.toString(row.getString("job_name"), "");
        entry.operator = row.getString("operator_name");
        entry.field = row.getString("field_name");
        entry.cause = row.getString("class");
        String error = Objects.toString(row.getString("error_message"), "");
        int frames = error.contains("\n\tat ") ? error.indexOf("\n\tat ") : error.length();
        entry.message = error.substring(0, frames);
        entry.trace = detail == Detail.EVERYTHING ? error.substring(frames) : null;
        entry.payload = row.getBytes("bytes");
        entry.payloadSize = row.getLong("size");
        entry.storedSize = entry.payloadSize;
        return entry;
    }
}
