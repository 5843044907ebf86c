package io.github.flinkdirty.jdbc;

import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.internal.blame.SqlErrors;
import io.github.flinkdirty.sink.RejectedBatchException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.time.DateTimeException;

/** Turns the failures that are a row's fault into rejections, and leaves the others as they are. */
final class Rejections {

    private final ErrorClassifier classifier;

    Rejections(ErrorClassifier classifier) {
        this.classifier = classifier;
    }

    /** For what the binder has thrown for the record at the index. */
    Exception ofBinding(Exception error, int index) {
        boolean rowsFault =
                error instanceof SQLException
                        ? isRowsFault((SQLException) error)
                        : classifier.blames(error);
        return rowsFault ? new RejectedBatchException(error, null, index) : error;
    }

    /** For a binder that has overflowed the stack, which is thrown on unless it is declared. */
    Exception ofOverflow(StackOverflowError error, int index) {
        if (!classifier.blames(error)) {
            throw error;
        }
        return new RejectedBatchException(
                BadRecordException.despite(error, "The binder has overflowed the stack.", null),
                null,
                index);
    }

    /** For what the driver has thrown when it sent the rows from the index on. */
    Exception ofSending(Exception thrown, int firstIndex, int batchSize) {
        if (!(thrown instanceof SQLException)) {
            // Connector/J converts values only now, and lets a NumberFormatException through.
            boolean rowsFault = isAboutAValue(thrown) || classifier.blames(thrown);
            return rowsFault ? new RejectedBatchException(thrown) : thrown;
        }
        // The server's own error; around it, PostgreSQL's driver quotes the whole statement.
        SQLException error =
                thrown instanceof BatchUpdateException && thrown.getCause() instanceof SQLException
                        ? (SQLException) thrown.getCause()
                        : (SQLException) thrown;
        // One upsert of many rows must not have a key twice. Apart, both rows are written.
        boolean rowsClash = "21000".equals(error.getSQLState()) && batchSize > 1;
        if (!rowsClash && !isRowsFault(error)) {
            return error;
        }
        // A statement that is sent row by row blames its first row every time.
        int row = SqlErrors.row(error).orElse(0);
        return new RejectedBatchException(
                error, SqlErrors.column(error).orElse(null), row > 0 ? firstIndex + row : -1);
    }

    /** The classifier is asked only about errors that are not known. */
    private boolean isRowsFault(SQLException error) {
        return SqlErrors.isAboutData(error)
                || (!SqlErrors.isAboutSetup(error) && classifier.blames(error));
    }

    private static boolean isAboutAValue(Exception error) {
        return error instanceof IllegalArgumentException
                || error instanceof ArithmeticException
                || error instanceof DateTimeException;
    }
}
