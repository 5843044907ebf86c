package io.github.flinkdirty.internal.text;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** The value of {@code mask.fields}. Where two spellings may mean one field, both are masked. */
@Internal
public final class FieldNames {

    /** Brackets and quotes are what a YAML list leaves in the option's text. */
    private static final Pattern SEPARATOR = Pattern.compile("[,;\\[\\]'\"]");

    private static final String IGNORED = " \t\n\u000B\f\r_-\\'\"";
    private static final Pattern POSITIONAL = Pattern.compile("f\\d+");

    /** The fields of a tuple or of a row without names, in Java and in Scala. */
    private static final Pattern NAMELESS = Pattern.compile("[f_]\\d+");

    /** A key that is one name or a path, such as {@code a.b}, {@code a[b]}, {@code /a/@b}. */
    private static final Pattern PATH =
            Pattern.compile("[\\p{L}\\p{N}\\p{M}\\s_\\-./\\[\\]:@$#]*+");

    private static final Pattern PART = Pattern.compile("[\\p{L}\\p{N}\\p{M}]++");

    public static final FieldNames NONE = new FieldNames(Set.of());

    private final Set<String> names;
    private final boolean namesPositions;
    private final List<Pattern> words;

    private FieldNames(Set<String> names) {
        this.names = names;
        this.namesPositions = names.stream().anyMatch(POSITIONAL.asMatchPredicate());
        this.words = names.stream().map(FieldNames::asWord).collect(Collectors.toList());
    }

    /** Returns nothing for a list that would mask less than its author expects. */
    public static Optional<FieldNames> parse(String list) {
        Set<String> names = new HashSet<>();
        for (String name : SEPARATOR.split(list, -1)) {
            if (name.contains("*") || name.strip().contains(" ")) {
                return Optional.empty();
            }
            names.add(canonical(name));
        }
        names.remove("");
        return names.isEmpty() ? Optional.empty() : Optional.of(new FieldNames(names));
    }

    public boolean isEmpty() {
        return names.isEmpty();
    }

    /** Whether this is a masked name, or a path that ends in one. */
    public boolean contains(String name) {
        return occurIn(name) && PATH.matcher(name).matches() && names.contains(canonical(name));
    }

    /** Whether a key holds a masked name anywhere. {@code order_id} does not hold {@code id}. */
    public boolean arePartOf(String key) {
        if (!occurIn(key)) {
            return false;
        }
        return PATH.matcher(key).matches()
                ? partsOf(key).stream().anyMatch(names::contains)
                : areMentionedIn(key);
    }

    /** Whether a key such as {@code f0} may stand for a masked field that has lost its name. */
    public boolean mayHideBehind(String key) {
        return NAMELESS.matcher(key).matches() && !(namesPositions && key.startsWith("f"));
    }

    /**
     * Whether a text may hold a masked field of its own. Any mention counts, because there are more
     * ways to write a name beside its value than could be listed.
     */
    public boolean areMentionedIn(String text) {
        if (!occurIn(text)) {
            return false;
        }
        String plain = plain(text);
        for (String name : names) {
            if (plain.contains(name + ":")
                    || plain.contains(name + "=")
                    || plain.contains(name + ">")) {
                return true;
            }
        }
        return words.stream().anyMatch(word -> word.matcher(text).find());
    }

    /** The same for all spellings. Of a path such as {@code customer.ssn}, the last part counts. */
    public static String canonical(String name) {
        List<String> parts = partsOf(name);
        return parts.isEmpty() ? plain(name) : parts.get(parts.size() - 1);
    }

    private static List<String> partsOf(String path) {
        return PART.matcher(plain(path))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toList());
    }

    /** Finds {@code ssn} in {@code user[ssn]} and {@code userSsn}, but not in {@code classname}. */
    private static Pattern asWord(String name) {
        String letters =
                name.codePoints()
                        .mapToObj(letter -> Pattern.quote(Character.toString(letter)))
                        .collect(Collectors.joining("[" + Pattern.quote(IGNORED) + "]*+"));
        return Pattern.compile(
                "(?:(?<!\\p{Alnum})|(?<=[a-z])(?=[A-Z]))(?iu:"
                        + letters
                        + ")(?:(?!\\p{Alnum})|(?=\\d{6}))");
    }

    /** Cheap, and false for nearly every key and value, which so meet no regular expression. */
    private boolean occurIn(String text) {
        String plain = plain(text);
        for (String name : names) {
            if (plain.contains(name)) {
                return true;
            }
        }
        return false;
    }

    private static String plain(String text) {
        char[] kept = new char[text.length()];
        int length = 0;
        for (int i = 0; i < kept.length; i++) {
            char next = text.charAt(i);
            if (IGNORED.indexOf(next) < 0) {
                kept[length++] = next;
            }
        }
        return new String(kept, 0, length).toLowerCase(Locale.ROOT);
    }
}
