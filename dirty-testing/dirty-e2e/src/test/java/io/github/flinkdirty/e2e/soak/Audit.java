package io.github.flinkdirty.e2e.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.testing.TestDatabase;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares the database with the orders that were sent, through plain SQL and none of the library's
 * code.
 *
 * @param lost orders that are neither in the table nor in the view
 * @param doubled orders that are in both, or in the view more than once
 * @param wrong rows that are not, byte for byte, an order that belongs there
 */
record Audit(long written, long dirty, long lost, long doubled, long wrong) {

    static Audit of(Orders orders, TestDatabase db) {
        Map<String, Integer> expected = new HashMap<>();
        for (int id = 0; id < orders.count; id++) {
            expected.put(expectedRow(orders, id), id);
        }
        List<String> written = db.rows("SELECT CONCAT(id, ',', cents) FROM orders");
        List<String> dirty =
                db.rows("SELECT UPPER(stage), position, LOWER(HEX(payload)) FROM dirty_data");

        int[] times = new int[orders.count];
        long wrong = 0;
        for (String row : Stream.concat(written.stream(), dirty.stream()).toList()) {
            Integer id = expected.get(row);
            if (id == null) {
                wrong++;
            } else {
                times[id]++;
            }
        }
        return new Audit(
                written.size(),
                dirty.size(),
                IntStream.of(times).filter(n -> n == 0).count(),
                IntStream.of(times).filter(n -> n > 1).count(),
                wrong);
    }

    private static String expectedRow(Orders orders, int id) {
        return orders.fate(id) == Orders.Fate.WRITTEN
                ? new String(orders.message(id), UTF_8)
                : orders.fate(id)
                        + "|"
                        + orders.position(id)
                        + "|"
                        + HexFormat.of().formatHex(orders.message(id));
    }
}
