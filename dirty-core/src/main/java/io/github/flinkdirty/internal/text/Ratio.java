package io.github.flinkdirty.internal.text;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Reads a share as people write it. Decimal, so that 1 of 100 does not exceed 1%. */
@Internal
public final class Ratio {

    private static final Pattern FORM = Pattern.compile("(\\d+|\\d*\\.\\d+)([eE]-\\d)?\\s*(%?)");

    private Ratio() {}

    /** Returns the share for {@code 0.01} or {@code 1%}; nothing if it is no share below 1. */
    public static Optional<BigDecimal> parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            return Optional.empty();
        }
        BigDecimal number = new BigDecimal(text.replace("%", "").strip());
        return Optional.of(form.group(3).isEmpty() ? number : number.movePointLeft(2))
                .filter(share -> share.compareTo(BigDecimal.ONE) < 0);
    }
}
