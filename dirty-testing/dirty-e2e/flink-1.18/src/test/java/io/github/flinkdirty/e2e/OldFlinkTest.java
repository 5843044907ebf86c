package io.github.flinkdirty.e2e;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.guard.DirtyData;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class OldFlinkTest {

    @Test
    void everyWayIntoTheLibraryNamesTheVersionsThatWork() {
        assertRefused(() -> DirtyData.from(new StreamExecutionEnvironment().getConfiguration()));
        assertRefused(() -> DirtyConfig.from(Map.of()));
        assertRefused(() -> DirtyConfig.from(new Properties()));
        assertRefused(() -> DirtyConfig.builder().set(DirtyOptions.MAX_ROWS, 1L).build());
    }

    private static void assertRefused(ThrowingCallable start) {
        assertThatThrownBy(start)
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessage(
                        "flink-dirty needs Flink 1.19 or later, but this is Flink 1.18.1. It is"
                                + " tested on Flink 1.19, 1.20, 2.2 and 2.3.");
    }
}
