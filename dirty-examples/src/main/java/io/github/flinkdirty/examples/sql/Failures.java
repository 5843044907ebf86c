package io.github.flinkdirty.examples.sql;

import io.github.flinkdirty.text.Secrets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.ExceptionUtils;

/** What a person needs to know of a statement's exception. */
final class Failures {

    private static final int MAX_LINES = 12;

    private Failures() {}

    /** Whether the statement got as far as a job. */
    static boolean isOfJob(Exception failure) {
        return !(failure instanceof RuntimeException)
                || ExceptionUtils.findThrowable(failure, JobExecutionException.class).isPresent();
    }

    /** One message, in a few lines and without passwords. */
    static String reasonOf(Exception failure) {
        if (failure instanceof SqlParserException) {
            // The parser quotes the token at fault, and a literal may be a password.
            return firstLines(failure, 1).replaceAll("'.*'", "'...'");
        }
        // Around the failure of a query's job is that of fetching its rows, which says nothing.
        Optional<JobExecutionException> ofJob =
                ExceptionUtils.findThrowable(failure, JobExecutionException.class);
        List<Throwable> chain =
                Stream.<Throwable>iterate(
                                ofJob.isPresent() ? ofJob.get() : failure,
                                Objects::nonNull,
                                Throwable::getCause)
                        .collect(Collectors.toList());
        Throwable reason =
                chain.stream()
                        .filter(link -> !isWrapper(link))
                        .findFirst()
                        .orElse(chain.get(chain.size() - 1));
        return Secrets.redactUrls(firstLines(reason, MAX_LINES));
    }

    /** A validation error says more than its causes, unless it only lists the options. */
    private static boolean isWrapper(Throwable link) {
        if (link instanceof ValidationException) {
            return String.valueOf(link.getMessage()).contains("Table options are:");
        }
        return link.getClass() == RuntimeException.class
                || link.getClass()
                        .getName()
                        .matches("(org\\.apache\\.flink|java\\.util\\.concurrent)\\..*");
    }

    private static String firstLines(Throwable error, int lines) {
        return Objects.requireNonNullElse(error.getMessage(), error.toString())
                .lines()
                .filter(line -> !line.isBlank())
                .limit(lines)
                .collect(Collectors.joining(System.lineSeparator()));
    }
}
