package io.github.flinkdirty.internal.text;

import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The value of {@code mask.fields}. Where two spellings may mean one field, both are masked. */
public final class FieldNames {

    /** Brackets and quotes are what a YAML list leaves in the option's text. */
    private static final Pattern SEPARATOR = Pattern.compile("[,;\\[\\]'\"]");

    private static final Pattern IGNORED = Pattern.compile("[\\s_\\-\\\\'\"]");
    private static final Pattern POSITIONAL = Pattern.compile("f\\d+");

    public static final FieldNames NONE = new FieldNames(Set.of());

    private final Set<String> names;
    private final boolean namesPositions;

    private FieldNames(Set<String> names) {
        this.names = names;
        this.namesPositions = names.stream().anyMatch(POSITIONAL.asMatchPredicate());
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

    public boolean contains(String name) {
        return names.contains(canonical(name));
    }

    /** Whether a key such as {@code f0} may stand for a masked field that has lost its name. */
    public boolean mayHideBehind(String key) {
        return !namesPositions && POSITIONAL.matcher(key).matches();
    }

    /** Whether a text holds a masked field of its own, as nested JSON, XML or a query does. */
    public boolean areEmbeddedIn(String text) {
        String plain = plain(text);
        for (String name : names) {
            if (plain.contains(name + ":")
                    || plain.contains(name + "=")
                    || plain.contains(name + ">")) {
                return true;
            }
        }
        return false;
    }

    /** Of a path such as {@code customer.ssn}, the last part counts. */
    private static String canonical(String name) {
        return plain(name.substring(name.lastIndexOf('.') + 1));
    }

    private static String plain(String text) {
        return IGNORED.matcher(text).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
