package io.github.flinkdirty.internal.blame;

import io.github.flinkdirty.internal.text.Causes;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.time.DateTimeException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;

/**
 * Reads what an {@link SQLException} is about.
 *
 * <p>MySQL and MariaDB file some data errors under the general states HY000 and 01000, and some
 * schema errors under the data state 23000, so their vendor codes decide. A code counts only beside
 * the state that these servers send with it; other databases go by the state alone.
 */
@Internal
public final class SqlErrors {

    private static final Set<String> DATA_CLASSES =
            Set.of(
                    "22", // a bad value
                    "23", // a constraint
                    "44", // the CHECK OPTION of a view
                    "45"); // a trigger's SIGNAL

    private static final Set<String> DATA =
            Set.of(
                    "42000/1118", // a row that is too large
                    "HY000/1256", // a value that cannot be uncompressed
                    "HY000/1258",
                    "HY000/1259",
                    "01000/1265", // a value that is no number, or not in the ENUM
                    "HY000/1299", // a time that does not exist
                    "HY000/1300", // an invalid character string
                    "HY000/1301", // a function's result that is too large
                    "HY000/1366", // a value of the wrong type or character set
                    "HY000/1369", // the CHECK OPTION of a view
                    "HY000/1411", // a value that a conversion function rejects
                    "HY000/1525", // a value that is no date
                    "HY000/1526", // no partition for the value
                    "HY000/1748",
                    "HY000/3033", // a geometry that does not fit its function
                    "HY000/3034",
                    "HY000/3055",
                    "HY000/3134",
                    "HY000/3069", // invalid GeoJSON
                    "HY000/3070",
                    "HY000/3071",
                    "HY000/3072",
                    "HY000/3672",
                    "HY000/3643", // a geometry with another SRID than its column
                    "01000/3751", // a value that does not fit a functional index
                    "HY000/3819", // a CHECK constraint
                    "HY000/3854", // a string that cannot be converted
                    "HY000/3905", // an array that does not fit a multi-valued index
                    "HY000/3906",
                    "HY000/3908",
                    "HY000/3934", // a JSON schema
                    "HY000/3988", // a string that the column's collation cannot hold
                    "HY000/6136", // a value that is no vector
                    "HY000/6137",
                    "HY000/6138",
                    "54000/0", // PostgreSQL: a value too large for its index or type,
                    "54001/0", // or nested too deeply;
                    "P0001/0", // a trigger's RAISE,
                    "P0004/0"); // or its ASSERT

    /** Faults of the table or statement that come under the state of a value. */
    private static final Set<String> NOT_DATA =
            Set.of(
                    "23000/1052", // an ambiguous column name
                    "22001/1364", // a column without default that the statement leaves out
                    "22007/1364",
                    "22001/167", // MariaDB: AUTO_INCREMENT is used up
                    "22003/167",
                    "2200H/0"); // a sequence is used up

    private static final Set<String> SETUP_CLASSES =
            Set.of(
                    "07", // a parameter that is not set
                    "0A", // a feature that is not supported
                    "25", // a read-only transaction
                    "28", // a wrong password
                    "3D", // a missing database
                    "3F", // or schema
                    "42", // syntax, a missing table or column, a denied permission
                    "53", // a full disk or memory
                    "58", // the server's own input and output
                    "S1", // a wrong use of MySQL's driver
                    "XX"); // a corrupt table

    private static final Set<String> SETUP =
            Set.of(
                    "HY000/1021", // a full disk
                    "HY000/1030", // the storage engine
                    "HY000/1036", // a read-only table
                    "HY000/1114", // a full table
                    "21S01/1136", // more or fewer values than columns
                    "HY000/1290", // a read-only server
                    "HY000/1364", // a column without default that the statement leaves out
                    "HY000/1467", // AUTO_INCREMENT is used up
                    "HY000/1836", // a read-only server
                    "HY000/4084"); // MariaDB: a sequence is used up

    private static final Set<String> TRANSIENT =
            Set.of(
                    "HY000/1205", // a lock wait time-out, from MariaDB's driver
                    "70100/1317", // the statement was killed
                    "70100/1927", // MariaDB: the connection was killed
                    "70100/1969", // MariaDB: max_statement_time
                    "HY000/3024", // max_execution_time
                    "HY000/4031", // the server closed an idle connection
                    "25P03/0", // PostgreSQL: idle in a transaction for too long
                    "53300/0", // PostgreSQL: too many connections
                    "55P03/0", // PostgreSQL: a lock time-out
                    "57014/0", // PostgreSQL: statement_timeout
                    "57P01/0", // PostgreSQL: shut down,
                    "57P02/0", // crashed,
                    "57P03/0", // starting up,
                    "57P05/0"); // or idle for too long

    /** How Connector/J says that a value does not go into the type it is bound as. */
    private static final Pattern NO_CONVERSION =
            Pattern.compile(
                    "^(No conversion from|Conversion from|Cannot convert|There is no known"
                            + " date-time pattern)");

    /**
     * With a literal on one side; two columns that cannot be compared are the statement's fault.
     */
    private static final Pattern LITERAL_IN_ANOTHER_CHARSET =
            Pattern.compile("^(\\(conn=\\d+\\) )?Illegal mix of collations .*,COERCIBLE\\)");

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
                            + "|FOREIGN KEY \\([`\"]([^`\"]+)[`\"]\\)"
                            + "|Key \\(([^,()]+)\\)=");

    private static final Pattern ROW = Pattern.compile(" at row (\\d{1,9})$");

    private SqlErrors() {}

    /** The row is at fault: the same row would fail again, and another might not. */
    public static boolean isAboutData(SQLException error) {
        String code = code(error);
        if (DATA_CLASSES.contains(stateClass(error))) {
            return !NOT_DATA.contains(code) && !isAboutParameters(error);
        }
        String message = String.valueOf(error.getMessage());
        return DATA.contains(code)
                || isFailedConversion(error, code, message)
                || LITERAL_IN_ANOTHER_CHARSET.matcher(message).find()
                || NOT_A_NUMBER.matcher(message).find()
                || OVERSIZE.matcher(message).find();
    }

    /** The statement, table or server is at fault: every row would fail until that is mended. */
    public static boolean isAboutSetup(SQLException error) {
        String code = code(error);
        return !isAboutData(error)
                && (SETUP_CLASSES.contains(stateClass(error))
                        || SETUP.contains(code)
                        || NOT_DATA.contains(code)
                        || isAboutParameters(error));
    }

    /** A lost connection, a deadlock or a time-out: the same statement may yet succeed. */
    public static boolean isTransient(SQLException error) {
        String code = code(error);
        boolean passing =
                code.startsWith("08")
                        || code.startsWith("40")
                        || TRANSIENT.contains(code)
                        || error instanceof SQLTransientException
                        || error instanceof SQLRecoverableException
                        || error instanceof SQLNonTransientConnectionException;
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

    /** The driver could not make the bound type of the value; the server has seen nothing. */
    private static boolean isFailedConversion(SQLException error, String code, String message) {
        switch (code) {
            case "S1009/0":
                return NO_CONVERSION.matcher(message).find();
            case "S1000/0":
                return error.getCause() instanceof NumberFormatException
                        || error.getCause() instanceof DateTimeException;
            case "07006/0":
            case "42846/0":
                return isThrownIn(error, "cannotCastException", "cannotCoerceException");
            default:
                return false;
        }
    }

    /**
     * PostgreSQL's driver reports a parameter that is not set, or that does not exist, under the
     * state of a bad value, and in the user's language.
     */
    private static boolean isAboutParameters(SQLException error) {
        return code(error).equals("22023/0")
                && isThrownIn(Causes.root(error), "checkAllParametersSet", "bind");
    }

    private static boolean isThrownIn(Throwable error, String... methods) {
        StackTraceElement[] frames = error.getStackTrace();
        return frames.length > 0 && List.of(methods).contains(frames[0].getMethodName());
    }

    private static String stateClass(SQLException error) {
        return code(error).substring(0, 2);
    }

    private static String code(SQLException error) {
        return error.getSQLState() + "/" + error.getErrorCode();
    }
}
