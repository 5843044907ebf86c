package io.github.flinkdirty.jdbc;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The head of an {@code INSERT}: its table, and which columns it gives a value. */
final class Insert {

    private static final String NAME = "(\"[^\"]+\"|`[^`]+`|[\\p{L}\\p{N}_$]+)";

    private static final Pattern HEAD =
            Pattern.compile(
                    "(?is)\\bINSERT\\s+(?:(?:LOW_PRIORITY|HIGH_PRIORITY|IGNORE|INTO)\\s+)*(?:"
                            + NAME
                            + "\\.)?"
                            + NAME
                            + "(?:\\s+AS\\s+\\w+)?\\s*(.*)");

    private static final Pattern COLUMN_LIST =
            Pattern.compile("(?is)\\((?!\\s*(?:SELECT|WITH)\\b)([^)]*)\\)|SET\\s(.*)");

    private static final Pattern VALUES = Pattern.compile("(?i)VALUES?\\s*\\(");

    private final @Nullable String schema;
    private final String table;
    private final String rest;

    private Insert(Matcher head) {
        this.schema = head.group(1);
        this.table = head.group(2);
        this.rest = head.group(3);
    }

    static Optional<Insert> parse(String sql) {
        Matcher head = HEAD.matcher(sql);
        return head.find() ? Optional.of(new Insert(head)) : Optional.empty();
    }

    @Nullable String schema(boolean lowerCase) {
        return schema == null ? null : stored(schema, lowerCase);
    }

    String table(boolean lowerCase) {
        return stored(table, lowerCase);
    }

    /** Whether the column, at that position from 1, surely gets no value from the statement. */
    boolean omits(String column, int position) {
        Matcher list = COLUMN_LIST.matcher(rest);
        if (list.lookingAt()) {
            return !Pattern.compile("(?iU)\\b" + Pattern.quote(column) + "(?!\\w)")
                    .matcher(list.group())
                    .find();
        }
        Matcher values = VALUES.matcher(rest);
        return values.lookingAt() && countValues(values.end()) < position;
    }

    private int countValues(int from) {
        int count = 1;
        int depth = 0;
        boolean quoted = false;
        for (int i = from; i < rest.length() && depth >= 0; i++) {
            char c = rest.charAt(i);
            quoted ^= c == '\'';
            if (quoted) {
                continue;
            }
            if (c == '(' || c == '[') {
                depth++;
            } else if (c == ')' || c == ']') {
                depth--;
            } else if (c == ',' && depth == 0) {
                count++;
            }
        }
        return count;
    }

    private static String stored(String name, boolean lowerCase) {
        if (name.startsWith("\"") || name.startsWith("`")) {
            return name.substring(1, name.length() - 1);
        }
        return lowerCase ? name.toLowerCase(Locale.ROOT) : name;
    }
}
