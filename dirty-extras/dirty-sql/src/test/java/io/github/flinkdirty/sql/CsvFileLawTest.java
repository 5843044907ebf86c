package io.github.flinkdirty.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.testing.Oracle;
import io.github.flinkdirty.testing.Outputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The law for CSV files, in several dialects, against Flink's own reading of clean files. */
@Timeout(600)
class CsvFileLawTest {

    private static final List<String> PIECES =
            List.of(
                    "a",
                    "é漢",
                    " ",
                    "\n",
                    "\r\n",
                    "\r",
                    "\n12,Main St,1\n",
                    "\n# no",
                    ",",
                    ";",
                    "\t",
                    "\"",
                    "'",
                    "\\");

    @RegisterExtension final SqlSession sql = new SqlSession();

    @TempDir Path folder;

    /** The escape is empty if a quote is doubled. */
    record Dialect(String separator, String quote, String escape, boolean comments) {

        String options() {
            return "'format' = 'csv', 'csv.field-delimiter' = '%s', 'csv.quote-character' = '%s', 'csv.allow-comments' = '%s'%s"
                    .formatted(
                            separator.replace("\t", "\\t"),
                            quote.replace("'", "''"),
                            comments,
                            escape.isEmpty() ? "" : ", 'csv.escape-character' = '" + escape + "'");
        }

        String cell(String text) {
            String escaped =
                    escape.isEmpty()
                            ? text.replace(quote, quote + quote)
                            : text.replace(escape, escape + escape).replace(quote, escape + quote);
            return quote + escaped + quote;
        }

        String row(Object... cells) {
            return Arrays.stream(cells).map(String::valueOf).collect(Collectors.joining(separator));
        }
    }

    static List<Dialect> dialects() {
        return List.of(
                new Dialect(",", "\"", "", false),
                new Dialect(";", "'", "", true),
                new Dialect("\t", "\"", "\\", true),
                new Dialect("§", "\"", "", false));
    }

    /** Each mix is a file, with its own line ends, and perhaps a byte-order mark. */
    @ParameterizedTest
    @MethodSource("dialects")
    void holdsForFilesAsPeopleSaveThem(Dialect dialect) throws Exception {
        Oracle oracle = new Oracle();
        int number = 0;
        for (Random random : Oracle.mixes("files" + dialect)) {
            String end = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
            String start = (random.nextBoolean() ? "\uFEFF" : "") + comment(dialect, random, end);
            StringBuilder mixed = new StringBuilder();
            StringBuilder clean = new StringBuilder();
            for (int left = 5 + random.nextInt(20); left > 0; left--) {
                boolean bad = random.nextInt(4) == 0;
                String record =
                        bad
                                ? bad(dialect, random, ++number)
                                : dialect.row(++number, text(dialect, random), 1);
                String comment = comment(dialect, random, end);
                oracle.add(record.getBytes(UTF_8), bad);
                mixed.append(record).append(end).append(comment);
                clean.append(bad ? "" : record + end).append(comment);
            }
            String last = dialect.row(0, "no line end", 0);
            write("clean/" + number + ".csv", start + clean + last);
            write("mixed/" + number + ".csv", start + mixed + last);
            write(
                    "headed/" + number + ".csv",
                    start + dialect.row("id", "text", "n") + end + mixed + last);
        }
        String options = dialect.options();
        Outputs unguarded = table("stock", "clean", "'connector' = 'filesystem', " + options);
        Map<String, Outputs> guarded =
                Map.of(
                        "connector",
                        table(
                                "connector",
                                "headed",
                                "'connector' = 'dirty', 'dirty.connector' = 'filesystem',"
                                        + " 'dirty.skip-header' = 'true', "
                                        + options),
                        "format",
                        table(
                                "format",
                                "mixed",
                                "'connector' = 'filesystem', 'format' = 'dirty', "
                                        + options.replaceAll(
                                                "'(format|csv)(['.])(?!,)", "'dirty.$1$2")));

        sql.countsOf(sql.start());

        guarded.forEach(
                (way, outputs) ->
                        oracle.assertLaw(
                                way,
                                unguarded.list().stream().sorted().toList(),
                                outputs.list().stream().sorted().toList(),
                                sql.payloads(way),
                                true));
    }

    private Outputs table(String name, String files, String options) {
        sql.execute(
                "CREATE TABLE `%s` (id INT, text STRING, n INT) WITH ('path' = '%s', %s)",
                name, folder.resolve(files), options);
        return sql.outputsOf("SELECT * FROM `" + name + "`");
    }

    private static String text(Dialect dialect, Random random) {
        if (random.nextBoolean()) {
            return "plain";
        }
        StringBuilder text = new StringBuilder("x");
        random.ints(random.nextInt(5), 0, PIECES.size()).forEach(i -> text.append(PIECES.get(i)));
        return dialect.cell(text.toString());
    }

    private static String bad(Dialect dialect, Random random, int id) {
        return switch (random.nextInt(5)) {
            case 0 -> dialect.row(id, text(dialect, random));
            case 1 -> dialect.row(id, text(dialect, random), 1, "extra");
            case 2 -> dialect.row(id, text(dialect, random), "many");
            case 3 -> dialect.row(id, dialect.quote() + "never closed", 1);
            default -> "{" + id + "}";
        };
    }

    private static String comment(Dialect dialect, Random random, String end) {
        return dialect.comments() && random.nextInt(4) == 0 ? "# a note, 12" + end : "";
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }
}
