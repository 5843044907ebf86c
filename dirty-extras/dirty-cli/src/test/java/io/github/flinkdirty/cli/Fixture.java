package io.github.flinkdirty.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.flinkdirty.mysql.internal.Schema;
import io.github.flinkdirty.mysql.internal.Sql;
import io.github.flinkdirty.mysql.internal.Tables;
import io.github.flinkdirty.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Our tables with entries whose times a test chooses, and the command line pointed at them. */
final class Fixture implements AutoCloseable {

    @SuppressWarnings("ArrayRecordComponent") // Results are never compared.
    record Result(int exit, byte[] bytes, String err) {

        String out() {
            assertThat(exit).as(err).isZero();
            return new String(bytes, UTF_8);
        }

        JsonNode json() throws IOException {
            return new ObjectMapper().readTree(out());
        }
    }

    static final Instant NOON = Instant.parse("2020-03-01T12:00:00Z");

    final TestDatabase db = TestDatabase.create();

    Fixture() throws SQLException {
        try (Connection connection = db.connect()) {
            Tables tables = Tables.of(connection, null, "dirty_data");
            Schema.create(connection, tables);
            assertThat(Schema.extend(connection, tables)).isTrue();
        }
        db.execute(
                "INSERT INTO dirty_data_cause VALUES (1, 'java.lang.NumberFormatException', '\\n"
                        + "\\tat a.B.c'), (2, 'java.lang.NumberFormatException', '\\n"
                        + "\\tat x.Y.z'), (-3, 'java.sql.SQLException', '')");
    }

    void writer(int id, String job, String operator) {
        update(
                "INSERT INTO dirty_data_writer (id, job_key, run_key, job_id, job_name,"
                    + " operator_id, operator_name, subtask, attempt, opened_ms) VALUES (?, '', '',"
                    + " ?, ?, '', ?, 0, 0, 0)",
                id,
                "id-" + job,
                job,
                operator);
    }

    /** Appends entries, one a minute from the given minute after noon. Their epoch is their seq. */
    void entries(int writer, int count, int minute, int cause, String field, byte[] payload) {
        long last = db.count("dirty_data_entry WHERE writer_id = " + writer);
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long seq = last + 1 + i;
            long millis = NOON.plusSeconds(60L * (minute + i)).toEpochMilli();
            Collections.addAll(
                    values,
                    writer,
                    seq,
                    seq,
                    cause,
                    millis,
                    cause < 0 ? "sink" : "parse",
                    field,
                    "in:" + seq,
                    payload,
                    payload.length);
        }
        update(
                "INSERT INTO dirty_data_entry (writer_id, seq, epoch, cause_id, created_ms, stage,"
                    + " field_name, source_position, payload, payload_size, message, payload_kind,"
                    + " fatal) VALUES "
                        + Sql.repeat("(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'why', 'bytes', 0)", count),
                values.toArray());
    }

    void entries(int writer, int count, int minute, int cause, String field) {
        entries(writer, count, minute, cause, field, "row".getBytes(UTF_8));
    }

    void update(String sql, Object... values) {
        try (Connection connection = db.connect()) {
            Sql.update(connection, sql, values);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    Map<String, String> environment() {
        return Map.of(
                "DIRTY_URL", db.url(), "DIRTY_USER", db.user(), "DIRTY_PASSWORD", db.password());
    }

    Result run(String... args) {
        return run(environment(), false, args);
    }

    static Result run(Map<String, String> environment, boolean interactive, String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = Main.run(new Terminal(out, err, environment, interactive), args);
        return new Result(exit, out.toByteArray(), err.toString(UTF_8));
    }

    @Override
    public void close() {
        db.close();
    }
}
