package io.github.flinkdirty.testing;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.StringUtils;

/**
 * Tests the law: a guarded job gives the output of the unguarded job on the input without the bad
 * records, and stores each bad record once.
 *
 * <p>A mix is a few records from one seed, some of them changed. Many mixes go through one job. The
 * system properties {@code oracle.mixes} and {@code oracle.seed} ask for more, and for others.
 */
public final class Oracle {

    /** In the order in which they are sent. */
    public final List<byte[]> input = new ArrayList<>();

    /** The input without the bad records, for the unguarded job. */
    public final List<byte[]> clean = new ArrayList<>();

    public final List<byte[]> bad = new ArrayList<>();

    /** The generator of each mix of a test. */
    public static List<Random> mixes(String test) {
        Random seeds = new Random(Long.getLong("oracle.seed", 1) * 31 + test.hashCode());
        return Stream.generate(() -> new Random(seeds.nextLong()))
                .limit(
                        Integer.getInteger(
                                "oracle.mixes", Boolean.getBoolean("test.long") ? 600 : 12))
                .collect(Collectors.toList());
    }

    /**
     * Adds a mix, in which records are cut, extended, changed in a byte, of another format, or
     * random.
     *
     * @param isBad judges a changed record, which may still be a good one
     */
    public void mix(
            Random random,
            Function<Random, byte[]> good,
            Function<Random, byte[]> foreign,
            Predicate<byte[]> isBad) {
        int changedOfTen = 1 + random.nextInt(5);
        for (int left = 5 + random.nextInt(20); left > 0; left--) {
            byte[] record = good.apply(random);
            if (random.nextInt(10) < changedOfTen) {
                byte[] changed = change(record, random, good, foreign);
                add(changed, isBad.test(changed));
            } else {
                add(record, false);
            }
        }
    }

    public void add(byte[] record, boolean isBad) {
        input.add(record);
        (isBad ? bad : clean).add(record);
    }

    /**
     * Compares outputs by content and order, and entries by their bytes.
     *
     * @param entries the payloads, in hexadecimal
     * @param once false where an entry is only promised at least once
     */
    public void assertLaw(
            String what, List<?> unguarded, List<?> guarded, List<String> entries, boolean once) {
        assertFalse(unguarded.isEmpty() || bad.isEmpty(), "The input tests nothing.");
        assertIterableEquals(unguarded, guarded, "The output of " + what);
        assertIterableEquals(
                sorted(bad.stream().map(Oracle::hex), once),
                sorted(entries.stream(), once),
                "The entries of " + what);
    }

    /** As MySQL's {@code HEX} gives it. */
    public static String hex(byte[] bytes) {
        return StringUtils.byteToHexString(bytes).toUpperCase(Locale.ROOT);
    }

    public static byte[] concat(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
    }

    private static byte[] change(
            byte[] record,
            Random random,
            Function<Random, byte[]> good,
            Function<Random, byte[]> foreign) {
        switch (random.nextInt(6)) {
            case 0:
                return Arrays.copyOf(record, 1 + random.nextInt(record.length));
            case 1:
                return concat(record, randomBytes(random));
            case 2:
                byte[] between = random.nextBoolean() ? new byte[] {'\n'} : new byte[0];
                return concat(concat(record, between), good.apply(random));
            case 3:
                record[random.nextInt(record.length)] = (byte) random.nextInt();
                return record;
            case 4:
                return foreign.apply(random);
            default:
                return randomBytes(random);
        }
    }

    private static byte[] randomBytes(Random random) {
        byte[] bytes = new byte[1 + random.nextInt(24)];
        random.nextBytes(bytes);
        return bytes;
    }

    private static List<String> sorted(Stream<String> values, boolean keepDoubles) {
        return (keepDoubles ? values : values.distinct()).sorted().collect(Collectors.toList());
    }
}
