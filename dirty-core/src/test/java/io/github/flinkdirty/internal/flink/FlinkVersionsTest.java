package io.github.flinkdirty.internal.flink;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlinkVersionsTest {

    @ParameterizedTest
    @ValueSource(strings = {"1.9.3", "1.12.7", "1.17-vvr-8.0.5", "1.18-SNAPSHOT", "1.18"})
    void refusesOlderVersionsHoweverTheyAreWritten(String version) {
        assertThatThrownBy(() -> FlinkVersions.check(version))
                .hasMessageContaining("this is Flink " + version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.19.0", "1.20-SNAPSHOT", "2.0.0", "2.10.1", "<unknown>"})
    void letsOthersTry(String version) {
        assertThatCode(() -> FlinkVersions.check(version)).doesNotThrowAnyException();
    }
}
