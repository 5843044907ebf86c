package io.github.flinkdirty.cli.internal.output;

import io.github.flinkdirty.store.Summary;
import io.github.flinkdirty.store.Tally;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;

/** Stacked bars in inline SVG: the most frequent failures in colour, and the rest in grey. */
final class TimelineChart {

    /** As many as report.css has colours. */
    static final int COLOURS = 6;

    private static final int LEFT = 64;
    private static final int TOP = 12;
    private static final int WIDTH = 960;
    private static final int HEIGHT = 200;
    private static final int MAX_BAR_WIDTH = 48;
    private static final int MAX_TIME_LABELS = 5;

    private TimelineChart() {}

    static void draw(Summary summary, Html html) {
        List<Long> total = summary.getTotal().getTimeline();
        long top = 2 * roundUp((Collections.max(total) + 1) / 2);
        html.add(
                "<svg class=chart viewBox='0 0 {} {}' role=img aria-label='Entries per {}'>",
                LEFT + WIDTH + 8,
                TOP + HEIGHT + 28,
                Words.span(summary.getStep()));
        for (long count = 0; count <= top; count += top / 2) {
            long y = y(count, top);
            html.add("<line x1='{}' x2='{}' y1='{}' y2='{}'/>", LEFT, LEFT + WIDTH, y, y);
            html.add(
                    "<text x='{}' y='{}' text-anchor=end>{}</text>",
                    LEFT - 8,
                    y + 4,
                    HtmlReport.number(count));
        }
        int slot = WIDTH / total.size();
        int labelEvery = (total.size() + MAX_TIME_LABELS - 1) / MAX_TIME_LABELS;
        List<Tally> coloured = Rows.first(summary.getFailures(), COLOURS);
        for (int step = 0; step < total.size(); step++) {
            int x = LEFT + step * slot;
            String time = Words.time(summary.getStart().plus(summary.getStep().multipliedBy(step)));
            if (step % labelEvery == 0 && x < LEFT + WIDTH - 120) {
                html.add(
                        "<line x1='{}' x2='{}' y1='{}' y2='{}'/>",
                        x,
                        x,
                        TOP + HEIGHT,
                        TOP + HEIGHT + 6);
                html.add("<text x='{}' y='{}'>{}</text>", x, TOP + HEIGHT + 20, time);
            }
            long below = 0;
            for (int rank = 0; rank <= coloured.size(); rank++) {
                boolean isRest = rank == coloured.size();
                long count =
                        isRest
                                ? total.get(step) - below
                                : coloured.get(rank).getTimeline().get(step);
                if (count > 0) {
                    // At least one unit high, so that a single entry beside a flood still shows.
                    long height = Math.max(1, y(below, top) - y(below + count, top));
                    html.add(
                            "<rect class=c{} x='{}' y='{}' width='{}' height='{}'><title>{}: {},"
                                    + " {}</title></rect>",
                            rank,
                            x,
                            y(below, top) - height,
                            Math.min(MAX_BAR_WIDTH, slot - 2),
                            height,
                            time,
                            Words.entries(count),
                            isRest ? "other causes" : HtmlReport.title(coloured.get(rank)));
                }
                below += count;
            }
        }
        html.add("</svg>");
    }

    private static long y(long count, long top) {
        return TOP + HEIGHT - Math.round((double) HEIGHT * count / top);
    }

    /** To one significant digit. */
    private static long roundUp(long count) {
        return BigDecimal.valueOf(count).round(new MathContext(1, RoundingMode.UP)).longValue();
    }
}
