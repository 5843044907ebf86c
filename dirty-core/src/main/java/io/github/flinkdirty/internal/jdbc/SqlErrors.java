package io.github.flinkdirty.internal.jdbc;

import io.github.flinkdirty.internal.text.Causes;
import io.github.flinkdirty.internal.text.Secrets;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Reads what an {@link SQLException} is about.
 *
 * <p>MySQL and MariaDB file some data errors under the general states HY000 and 01000, and some
 * schema errors under the data state 23000, so their vendor codes decide. A code counts only beside
 * the state that these servers send with it; other databases go by the state alone.
 */
public final class SqlErrors {

    private static final Set<String> MYSQL_DATA =
            Set.of(
                    "01000/1265", // a value that is no number, or not in the ENUM
                    "HY000/1366", // a value of the wrong type or character set
                    "HY000/1300", // an invalid character string
                    "HY000/1411", // a value that a conversion function rejects
                    "HY000/1525", // a value that is no date
                    "HY000/1526", // no partition for the value
                    "HY000/3819", // a CHECK constraint
                    "HY000/3854", // a string that cannot be converted
                    "HY000/3988"); // a string that the column's collation cannot hold

    private static final Set<String> MYSQL_NOT_DATA =
            Set.of(
                    "23000/1052", // an ambiguous column name
                    "22001/1364", // a column without default that the statement leaves out
                    "22007/1364");

    private static final Set<String> TRANSIENT =
            Set.of(
                    "HY000/1205", // a lock wait time-out, from MariaDB's driver
                    "70100/1317", // the statement was killed
                    "70100/1927", // MariaDB: the connection was killed
                    "HY000/4031", // the server closed an idle connection
                    "53300/0", // PostgreSQL: too many connections
                    "55P03/0", // PostgreSQL: a lock time-out
                    "57P01/0", // PostgreSQL: shut down,
                    "57P02/0", // crashed,
                    "57P03/0"); // or starting up

    /** Drivers print NaN and infinity bare, and the server takes them for column names. */
    private static final Pattern NOT_A_NUMBER =
            Pattern.compile(
                    "Unknown column '-?(NaN|Infinity)'|'-?(NaN|Infinity)' is not a valid numeric");

    private static final Pattern OVERSIZE =
            Pattern.compile(
                    "Packet for query is too large|packet bigger than 'max_allowed_packet'|is >= to"
                            + " max_allowed_packet");

    private static final Pattern COLUMN =
            Pattern.compile(
                    "for column '(.+)' at row \\d+"
                            + "|for column `.*`\\.`(.+)` at row \\d+"
                            + "|Column '(.+)' cannot be null"
                            + "|in value for column '(?:.*\\.)?(.+)'"
                            + "|CONSTRAINT `[^`.]+\\.([^`]+)` failed"
                            + "|null value in column \"(.+?)\""
                            + "|FOREIGN KEY \\(`([^`]+)`\\)"
                            + "|Key \\(([^,()]+)\\)=");

    private static final Pattern ROW = Pattern.compile(" at row (\\d{1,9})$");

    private SqlErrors() {}

    /** The row is at fault: the same row would fail again, and another might not. */
    public static boolean isAboutData(SQLException error) {
        String code = code(error);
        if (code.startsWith("22") || code.startsWith("23")) {
            return !MYSQL_NOT_DATA.contains(code);
        }
        String message = String.valueOf(error.getMessage());
        return MYSQL_DATA.contains(code)
                || NOT_A_NUMBER.matcher(message).find()
                || OVERSIZE.matcher(message).find();
    }

    /** A lost connection, a deadlock or a time-out: the same statement may yet succeed. */
    public static boolean isTransient(SQLException error) {
        String code = code(error);
        boolean passing =
                code.startsWith("08")
                        || code.startsWith("40")
                        || TRANSIENT.contains(code)
                        || error instanceof SQLTransientException
                        || error instanceof SQLRecoverableException;
        return passing && !isAboutData(error);
    }

    /** The column at fault, if the server names one. */
    public static Optional<String> column(SQLException error) {
        Matcher named = COLUMN.matcher(String.valueOf(error.getMessage()));
        if (!named.find()) {
            return Optional.empty();
        }
        return IntStream.rangeClosed(1, named.groupCount())
                .mapToObj(named::group)
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The row of a multi-row statement that the server blames, from 0. */
    public static OptionalInt row(SQLException error) {
        Matcher named = ROW.matcher(String.valueOf(error.getMessage()));
        return named.find()
                ? OptionalInt.of(Integer.parseInt(named.group(1)) - 1)
                : OptionalInt.empty();
    }

    /**
     * Returns the error of connecting itself, or one without causes if they may quote a password.
     */
    public static SQLException withoutPasswords(SQLException error, String url) {
        // Connector/J quotes the piece at which it gave up, which no longer looks like a URL.
        if (Secrets.hasUserInfo(url)
                && Causes.chain(error).stream()
                        .anyMatch(
                                link ->
                                        link.getClass()
                                                .getSimpleName()
                                                .equals("WrongArgumentException"))) {
            return new SQLException(
                    "The driver cannot read the URL. Give the password apart from it, or"
                            + " percent-encode its special characters.",
                    error.getSQLState());
        }
        for (Throwable link : Causes.chain(error)) {
            String message = String.valueOf(link.getMessage());
            if (!Secrets.redactUrls(message).equals(message)) {
                return new SQLException(
                        Secrets.redactUrls(String.valueOf(error.getMessage())),
                        error.getSQLState(),
                        error.getErrorCode());
            }
        }
        return error;
    }

    private static String code(SQLException error) {
        return error.getSQLState() + "/" + error.getErrorCode();
    }
}
