package io.github.flinkdirty.internal.blame;

import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The words by which libraries name a family of failures. They are looked for in lower-case text in
 * which a semicolon ends each name.
 */
final class Words {

    private static final Pattern WORD_BREAK =
            Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_");

    private static final Pattern SUFFIX = Pattern.compile("(Exception|Error)$");

    /** {@code InvalidTimeoutException} is about a value. */
    private static final Pattern ABOUT_A_VALUE =
            Pattern.compile("^(invalid|illegal|malformed|missing|bad) ");

    private static final Pattern OUTAGE =
            anyOf(
                    "time ?out|timed out|deadline exceeded",
                    "throttl\\w+|rate limit\\w*|too many requests|overload\\w*",
                    "(service|server) unavailable|unreachable",
                    "circuit breaker|call not permitted|bulkhead",
                    "connection(?=;)|connection (closed|lost|refused|reset|failed|failure)");

    private static final Pattern SETUP = anyOf("config(uration)?(?=;)|invalid definition(?=;)");

    /** In a job's own domain these mean something else: a product can be unavailable. */
    private static final Pattern OUTAGE_OF_A_CLIENT =
            anyOf(
                    "unavailable|not available|no (nodes?|hosts?|servers?)|nodes failed",
                    "connect(ion|ed|ing)?|disconnect\\w*|socket|network|transport|channel",
                    "closed|shut ?down|reset|refused|broken pipe",
                    "busy|loading|exhausted|aborted|cancell?ed|data loss",
                    "internal(?=;)|internal (server|error|failure)",
                    "read ?only|not (a |the |writable )?(primary|leader|master)|recovering",
                    "(?<!non |not )retr[iy]able|(?<!non )transient|try ?again",
                    "clusterdown|masterdown|noreplicas|misconf|oom");

    private static final Pattern SETUP_OF_A_CLIENT =
            anyOf(
                    "not found|no such|not exist|unimplemented|unrecognized client",
                    "syntax|unknown (command|table|column)",
                    "(un|no)?auth\\w*|denied|forbidden|noperm|wrongpass",
                    "credentials?|token|signature|access key|expired");

    private static final Pattern DATA =
            anyOf(
                    "duplicate|already exists|constraint|conditional check",
                    "validation|(invalid|illegal) (argument|value|input|record|parameter)",
                    "too (large|big)|(value|key|string|data) (is )?too long|out of range",
                    "wrong ?type|type mismatch|not (an integer|a valid float)|arithmetic|by zero",
                    "(de)?serialization(?! (failure|conflict))|conversion");

    private static final Pattern ANY_OF_A_CLIENT =
            Pattern.compile(
                    OUTAGE + "|" + OUTAGE_OF_A_CLIENT + "|" + SETUP_OF_A_CLIENT + "|" + DATA);

    /** A value that is cached for a class must be of the JDK, or it would keep our loader alive. */
    private static final ClassValue<String> FAMILIES =
            new ClassValue<>() {
                @Override
                protected String computeValue(Class<?> type) {
                    StringJoiner names = new StringJoiner("; ", "", ";");
                    for (Class<?> level = type;
                            level != null && !Packages.isJdk(level.getName());
                            level = level.getSuperclass()) {
                        String name = level.getName();
                        int start = Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1;
                        names.add(split(SUFFIX.matcher(name.substring(start)).replaceFirst("")));
                    }
                    return names.toString();
                }
            };

    private static final ClassValue<String> FAMILY_SIGNS =
            new ClassValue<>() {
                @Override
                protected String computeValue(Class<?> type) {
                    String family = family(type);
                    if (SETUP.matcher(family).find()) {
                        return Sign.SUSPECT.name();
                    }
                    boolean outage = !isAboutAValue(type) && OUTAGE.matcher(family).find();
                    return (outage ? Sign.OUTAGE : Sign.NONE).name();
                }
            };

    private Words() {}

    /** The names of the class and its superclasses: {@code jedis connection; jedis;}. */
    static String family(Class<?> type) {
        return FAMILIES.get(type);
    }

    /** {@code NotWritablePrimary} and {@code NOT_WRITABLE_PRIMARY} become the same three words. */
    static String split(String name) {
        return WORD_BREAK.matcher(name).replaceAll(" ").toLowerCase(Locale.ROOT);
    }

    static boolean isAboutAValue(Class<?> type) {
        return ABOUT_A_VALUE.matcher(family(type)).find();
    }

    /** What the family says, whoever has thrown it. */
    static Sign signOf(Class<?> type) {
        return Sign.valueOf(FAMILY_SIGNS.get(type));
    }

    /** What the names and codes of a client's exception say. */
    static Optional<Sign> signOfClientNames(String names) {
        if (isOutage(names)) {
            return Optional.of(Sign.OUTAGE);
        } else if (SETUP_OF_A_CLIENT.matcher(names).find()) {
            return Optional.of(Sign.SUSPECT);
        }
        return DATA.matcher(names).find() ? Optional.of(Sign.NONE) : Optional.empty();
    }

    /** The first telling word counts, because a message may go on to quote the record. */
    static Optional<Sign> signOfClientMessage(String message) {
        Matcher first = ANY_OF_A_CLIENT.matcher(message.toLowerCase(Locale.ROOT));
        return first.find() ? signOfClientNames(first.group()) : Optional.empty();
    }

    private static boolean isOutage(String text) {
        return OUTAGE.matcher(text).find() || OUTAGE_OF_A_CLIENT.matcher(text).find();
    }

    private static Pattern anyOf(String... words) {
        return Pattern.compile("\\b(" + String.join("|", words) + ")\\b");
    }
}
