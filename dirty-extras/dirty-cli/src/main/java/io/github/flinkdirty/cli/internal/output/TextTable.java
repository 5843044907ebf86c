package io.github.flinkdirty.cli.internal.output;

import io.github.flinkdirty.text.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Aligned columns for a terminal. Every cell is escaped here, so no caller can forget to. */
final class TextTable {

    private static final int MAX_CELL_WIDTH = 48;
    private static final int MAX_LAST_CELL_WIDTH = 110;

    private final List<String[]> rows = new ArrayList<>();
    private final boolean[] isNumber;

    TextTable(String... headings) {
        isNumber = new boolean[headings.length];
        rows.add(headings);
    }

    void add(@Nullable Object... values) {
        String[] cells = new String[values.length];
        for (int i = 0; i < values.length; i++) {
            isNumber[i] = values[i] instanceof Number;
            cells[i] =
                    shorten(
                            Texts.oneLine(Words.orDash(Objects.toString(values[i], ""))),
                            i == values.length - 1 ? MAX_LAST_CELL_WIDTH : MAX_CELL_WIDTH);
        }
        rows.add(cells);
    }

    void writeTo(Appendable out) throws IOException {
        int[] widths = new int[isNumber.length];
        for (String[] row : rows) {
            Arrays.setAll(widths, i -> Math.max(widths[i], width(row[i])));
        }
        for (String[] row : rows) {
            StringJoiner line = new StringJoiner("  ");
            for (int i = 0; i < row.length; i++) {
                String padding = " ".repeat(widths[i] - width(row[i]));
                line.add(isNumber[i] ? padding + row[i] : row[i] + padding);
            }
            out.append(line.toString().stripTrailing()).append('\n');
        }
    }

    /** Takes out the middle: a position ends in its line, and a message in its root cause. */
    private static String shorten(String text, int maxChars) {
        if (text.codePointCount(0, text.length()) <= maxChars) {
            return text;
        }
        int half = (maxChars - 3) / 2;
        return text.substring(0, text.offsetByCodePoints(0, half))
                + "..."
                + text.substring(text.offsetByCodePoints(text.length(), -half));
    }

    private static int width(String text) {
        return text.codePoints().map(TextTable::width).sum();
    }

    /** Terminals give two cells to East Asian scripts and emoji, and none to an accent. */
    private static int width(int c) {
        if (Character.getType(c) == Character.NON_SPACING_MARK) {
            return 0;
        }
        boolean wide =
                (c >= 0x2E80 && c <= 0xA4CF)
                        || (c >= 0xAC00 && c <= 0xD7A3)
                        || (c >= 0xFF01 && c <= 0xFF60)
                        || (c >= 0x1F300 && c <= 0x3FFFD);
        return wide ? 2 : 1;
    }
}
