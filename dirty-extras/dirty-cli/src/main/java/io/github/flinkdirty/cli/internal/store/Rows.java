package io.github.flinkdirty.cli.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Queries whose result may be larger than the heap. */
final class Rows {

    interface Visitor {
        void visit(ResultSet row) throws SQLException, IOException;
    }

    private Rows() {}

    /** The visitor must not use the connection: it is busy until the last row. */
    static void stream(Connection connection, String sql, Object[] parameters, Visitor visitor)
            throws SQLException, IOException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            // Connector/J's signal to hand over each row as it arrives.
            statement.setFetchSize(Integer.MIN_VALUE);
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            try (ResultSet row = statement.executeQuery()) {
                visitAll(connection, row, visitor);
            }
        }
    }

    private static void visitAll(Connection connection, ResultSet row, Visitor visitor)
            throws SQLException, IOException {
        try {
            while (row.next()) {
                visitor.visit(row);
            }
        } catch (IOException | OutOfMemoryError e) {
            // Closing the result would first read all the rows that nobody wants any more.
            connection.abort(Runnable::run);
            throw e;
        }
    }

    /** Reads a column that was cast to binary, so that names differing in case group apart. */
    static @Nullable String text(ResultSet row, int column) throws SQLException {
        byte[] utf8 = row.getBytes(column);
        return utf8 == null ? null : new String(utf8, UTF_8);
    }
}
