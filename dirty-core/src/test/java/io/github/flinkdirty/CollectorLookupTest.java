package io.github.flinkdirty;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.testing.Options;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectorLookupTest {

    public static class Twin extends DirtyDataCollector {
        @Override
        protected String type() {
            return "Twin";
        }

        @Override
        protected void consume(DirtyDataEntry entry) {}
    }

    public static final class OtherTwin extends Twin {}

    @Test
    void missingCollectorNamesTheTypesFoundAndTheDependency() {
        assertThatThrownBy(() -> validate("JDBC"))
                .isInstanceOf(IllegalConfigurationException.class)
                .hasMessageContainingAll(
                        "'mysql'",
                        "[second, test, twin]",
                        "io.github.flinkdirty:dirty-collector-mysql");
        assertThatThrownBy(() -> validate("redis"))
                .hasMessageContainingAll("'redis'", "ServicesResourceTransformer");
    }

    @Test
    void listedCollectorThatDoesNotLoadIsNamed(@TempDir Path jar) throws IOException {
        Files.writeString(
                Files.createDirectories(jar.resolve("META-INF/services"))
                        .resolve(DirtyDataCollector.class.getName()),
                getClass().getName());
        try (URLClassLoader userCode =
                new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader())) {
            assertThatThrownBy(() -> CollectorLookup.find(DirtyConfig.builder().build(), userCode))
                    .isInstanceOf(IllegalConfigurationException.class)
                    .hasMessageContainingAll("CollectorLookupTest not a subtype", "lib folder");
        }
    }

    @Test
    void doubledTypeNamesBothClasses() {
        assertThatThrownBy(() -> validate("twin"))
                .hasMessageContainingAll("$Twin", "$OtherTwin", "[second, test, twin]");
    }

    @Test
    void plugInOptionsAreCheckedWhereTheJobIsBuilt() {
        assertThatThrownBy(() -> validate("test")).hasMessage("dirty-data.test.id is required.");
    }

    private static void validate(String type) {
        DirtyData.from(DirtyConfig.from(Options.of("output-type", type)));
    }
}
