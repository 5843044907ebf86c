package io.github.flinkdirty.internal.blame;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a server has answered, as far as the getters of an exception tell. */
final class Status {

    private static final Set<String> HTTP_GETTERS =
            Set.of(
                    "status",
                    "getStatus",
                    "statusCode",
                    "getStatusCode",
                    "getRawStatusCode",
                    "getStatusLine",
                    "getHttpStatus",
                    "getHttpStatusCode",
                    "getResponseCode",
                    "response",
                    "getResponse");

    /** Their number is an HTTP status only inside one of the above, or in a class named so. */
    private static final Set<String> CODE_GETTERS = Set.of("code", "getCode", "value");

    private static final Set<String> NAME_GETTERS =
            Set.of("errorCode", "getErrorCode", "getErrorCodeName", "awsErrorDetails");

    private static final Set<String> RETRY_GETTERS =
            Set.of(
                    "retryable",
                    "isRetryable",
                    "isRetriable",
                    "isTransient",
                    "isThrottlingException");

    private static final Pattern HTTP_FAMILY =
            Pattern.compile("\\b(http|rest|api|response|status)\\b");

    /** As in {@code getResponse().getStatusLine().getStatusCode()}. */
    private static final int MAX_DEPTH = 3;

    /** Before any quotation mark, so that it is not part of a quoted record. */
    private static final Pattern IN_MESSAGE =
            Pattern.compile(
                    "(?i)(?:([^'\"`\\n"
                            + "]{0,120}?)\\b(?:HTTP(?:/[\\d.]+| error)?|status|code|returned)["
                            + " :=]{1,3})([345]\\d\\d)\\b");

    /** After these words, a message quotes the record even without quotation marks. */
    private static final Pattern ABOUT_INPUT =
            Pattern.compile(
                    "(?i)pars(e|ing)|deseriali|decod|convert|invalid|illegal|malformed|corrupt"
                            + "|\\b(bad|record|message|line|row|input|field|value|event)\\b");

    private static final ClassValue<List<Method>> GETTERS =
            new ClassValue<>() {
                @Override
                protected List<Method> computeValue(Class<?> type) {
                    try {
                        return Arrays.stream(type.getMethods())
                                .filter(method -> isKnown(method) && method.trySetAccessible())
                                .collect(Collectors.toList());
                    } catch (LinkageError missingOptionalDependency) {
                        return List.of();
                    }
                }
            };

    private final StringBuilder names = new StringBuilder();
    private int http;
    private boolean retryable;

    Status(Throwable error) {
        if (!GETTERS.get(error.getClass()).isEmpty() && !Words.isAboutAValue(error.getClass())) {
            read(error, HTTP_FAMILY.matcher(Words.family(error.getClass())).find(), 1);
        }
    }

    /** The codes that are names, such as {@code deadline exceeded;}. */
    String names() {
        return names.toString();
    }

    Optional<Sign> sign() {
        return retryable ? Optional.of(Sign.OUTAGE) : signOfHttp(http);
    }

    boolean isOutage() {
        return sign().equals(Optional.of(Sign.OUTAGE));
    }

    /** For a status that is nowhere but in a message, such as {@code HTTP 503}. */
    static Optional<Sign> signOfMessage(String message) {
        Matcher status = IN_MESSAGE.matcher(message);
        return status.lookingAt() && !ABOUT_INPUT.matcher(status.group(1)).find()
                ? signOfHttp(Integer.parseInt(status.group(2)))
                : Optional.empty();
    }

    private static Optional<Sign> signOfHttp(int status) {
        if (status < 300 || status > 599) {
            return Optional.empty();
        }
        switch (status) {
            case 400:
            case 409:
            case 412:
            case 413:
            case 414:
            case 422:
                return Optional.of(Sign.NONE);
            case 408:
            case 425:
            case 429:
                return Optional.of(Sign.OUTAGE);
            default:
                // A 404 is as often a missing table or a wrong URL as the id of one record.
                return Optional.of(status >= 500 ? Sign.OUTAGE : Sign.SUSPECT);
        }
    }

    private void read(Object holder, boolean codesAreHttp, int depth) {
        for (Method getter : GETTERS.get(holder.getClass())) {
            String name = getter.getName();
            Object value = call(getter, holder);
            boolean isHttp =
                    HTTP_GETTERS.contains(name) || (codesAreHttp && CODE_GETTERS.contains(name));
            if (value instanceof Boolean) {
                retryable |= RETRY_GETTERS.contains(name) && (Boolean) value;
            } else if (value instanceof Integer) {
                http = isHttp && signOfHttp((Integer) value).isPresent() ? (Integer) value : http;
            } else if (value instanceof String) {
                // A response that is text is its body.
                if (!name.endsWith("esponse")) {
                    addName((String) value);
                }
            } else if (value != null && depth < MAX_DEPTH) {
                if (value instanceof Enum) {
                    addName(((Enum<?>) value).name());
                }
                read(value, isHttp, depth + 1);
            }
        }
    }

    private void addName(String name) {
        names.append(' ').append(Words.split(name)).append(';');
    }

    private static @Nullable Object call(Method getter, Object holder) {
        try {
            return getter.invoke(holder);
        } catch (ReflectiveOperationException hasNoSuchValue) {
            return null;
        }
    }

    private static boolean isKnown(Method method) {
        String name = method.getName();
        return method.getParameterCount() == 0
                && (HTTP_GETTERS.contains(name)
                        || CODE_GETTERS.contains(name)
                        || NAME_GETTERS.contains(name)
                        || RETRY_GETTERS.contains(name));
    }
}
