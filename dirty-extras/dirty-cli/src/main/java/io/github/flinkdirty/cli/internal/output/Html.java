package io.github.flinkdirty.cli.internal.output;

import io.github.flinkdirty.text.Texts;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a page from constant templates. Every value is escaped here, for text and attributes. */
final class Html {

    private final StringBuilder page = new StringBuilder();

    /** Appends the template with each {@code {}} replaced by the next value. */
    void add(String template, @Nullable Object... values) {
        int from = 0;
        for (Object value : values) {
            int slot = template.indexOf("{}", from);
            page.append(template, from, slot);
            escape(Words.orDash(Objects.toString(value, "")));
            from = slot + 2;
        }
        page.append(template, from, template.length()).append('\n');
    }

    private void escape(String text) {
        Texts.oneLine(text)
                .chars()
                .forEach(
                        c -> {
                            if ("<>&\"'".indexOf(c) >= 0) {
                                page.append("&#").append(c).append(';');
                            } else {
                                page.append((char) c);
                            }
                        });
    }

    @Override
    public String toString() {
        return page.toString();
    }
}
