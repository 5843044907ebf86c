package io.github.flinkdirty.examples.csv;

import io.github.flinkdirty.entry.RawRecord;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.jdbc.IsolatingJdbcSink;
import io.github.flinkdirty.sink.BatchWriter;
import io.github.flinkdirty.sink.IsolatingSink;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The job: read rows, parse them, insert them. Bad rows of both steps become dirty data. */
final class CsvLoad {

    /** A MySQL table that has the named columns. */
    static final class Target {

        final String url;
        final String table;

        Target(String url, String table) {
            this.url = url;
            this.table = table;
        }
    }

    private CsvLoad() {}

    static void define(
            DataStream<RawRecord> rows,
            DirtyData dirty,
            CsvLayout layout,
            Optional<Target> target) {
        rows.flatMap(new ParseStep(dirty.getConfig(), layout))
                .returns(ParsedRow.type(layout.columns()))
                .name("parse")
                .uid("parse")
                .sinkTo(
                        target.map(table -> insertInto(table, layout.columns(), dirty))
                                .orElseGet(() -> new CountOnly(dirty)))
                .name("insert")
                .uid("insert");
    }

    /** A plain INSERT, so that a key which the file holds twice shows up as a dirty row. */
    private static Sink<ParsedRow> insertInto(
            Target target, List<Column> columns, DirtyData dirty) {
        String sql =
                String.format(
                        "INSERT INTO %s (%s) VALUES (%s)",
                        quote(target.table),
                        columns.stream()
                                .map(column -> quote(column.name))
                                .collect(Collectors.joining(", ")),
                        String.join(", ", Collections.nCopies(columns.size(), "?")));
        return IsolatingJdbcSink.<ParsedRow>builder(dirty, target.url)
                .statement(
                        sql,
                        (statement, row) -> {
                            for (int i = 0; i < row.values.getArity(); i++) {
                                statement.setObject(i + 1, row.values.getField(i));
                            }
                        })
                .batchSize(500)
                .build();
    }

    private static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    /** Writes nothing; as every isolating sink, it counts its rows in {@code numWrite}. */
    private static final class CountOnly extends IsolatingSink<ParsedRow> {

        private static final long serialVersionUID = 1L;

        CountOnly(DirtyData dirty) {
            super(dirty, 500, Duration.ofSeconds(1));
        }

        @Override
        protected BatchWriter<ParsedRow> createBatchWriter(WriterInitContext context) {
            return batch -> {};
        }
    }
}
