package io.github.flinkdirty.history;

import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Nine digits of milliseconds and seven of a counter that starts at random, in base 36. */
final class WriterIds {

    private static final int RADIX = 36;
    private static final int TIME_DIGITS = 9;
    private static final int COUNTER_DIGITS = 7;
    private static final long COUNTER_VALUES = (long) Math.pow(RADIX, COUNTER_DIGITS);
    private static final Pattern FORM = Pattern.compile("[0-9a-z]{16}");
    private static final AtomicLong COUNTER = new AtomicLong(new SecureRandom().nextLong());

    private WriterIds() {}

    static String next(long millis) {
        return digits(millis, TIME_DIGITS)
                + digits(Math.floorMod(COUNTER.incrementAndGet(), COUNTER_VALUES), COUNTER_DIGITS);
    }

    static boolean isValid(String id) {
        return FORM.matcher(id).matches();
    }

    static long millisOf(String id) {
        return Long.parseLong(id.substring(0, TIME_DIGITS), RADIX);
    }

    private static String digits(long value, int width) {
        String digits = Long.toString(value, RADIX);
        return "0".repeat(width - digits.length()) + digits;
    }
}
