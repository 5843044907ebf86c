package io.github.flinkdirty.sql.internal.jdbc;

import static io.github.flinkdirty.jdbc.internal.MysqlNames.quote;

import io.github.flinkdirty.jdbc.internal.MysqlNames;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The statements for one table. Names are quoted, and values are always parameters. */
final class MysqlStatements {

    private final String table;
    private final List<String> columns;
    private final List<String> keys;

    MysqlStatements(String table, List<String> columns, int[] keyColumns) {
        this.table = quote(table);
        this.columns = columns.stream().map(MysqlNames::quote).collect(Collectors.toList());
        this.keys =
                IntStream.of(keyColumns).mapToObj(this.columns::get).collect(Collectors.toList());
    }

    String insert() {
        return String.format(
                "INSERT INTO %s (%s) VALUES (%s)",
                table, String.join(", ", columns), each(columns, column -> "?", ", "));
    }

    /**
     * MySQL takes a collision in any unique key for an update, which would overwrite another row.
     * So the first assignment compares the primary keys and, if they differ, fails as a data error
     * that says so: a cast is the only way in which an expression can raise one.
     */
    String upsert() {
        StringBuilder sql = new StringBuilder(insert()).append(" ON DUPLICATE KEY UPDATE ");
        sql.append(
                String.format(
                        "%1$s = IF(%2$s OR CAST(CONCAT('a unique key collides with the row ', %1$s)"
                                + " AS SIGNED), VALUES(%1$s), %1$s)",
                        keys.get(0), each(keys, key -> key + " <=> VALUES(" + key + ")", " AND ")));
        for (String column : columns) {
            if (!column.equals(keys.get(0))) {
                sql.append(", ").append(column).append(" = VALUES(").append(column).append(')');
            }
        }
        return sql.toString();
    }

    String delete() {
        return "DELETE FROM " + table + " WHERE " + each(keys, key -> key + " = ?", " AND ");
    }

    private static String each(List<String> names, UnaryOperator<String> term, String separator) {
        return names.stream().map(term).collect(Collectors.joining(separator));
    }
}
