package io.github.flinkdirty.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** The jar that goes into Flink's lib folder, where a stray class would clash with a job's own. */
class BundleIT {

    @Test
    void holdsNoClassOutsideOurPackage() throws IOException {
        try (ZipFile jar = bundle()) {
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
                    .allMatch(name -> name.startsWith("io/github/flinkdirty/"))
                    .contains("io/github/flinkdirty/shaded/hikari/HikariDataSource.class");
        }
    }

    @Test
    void registersTheFactoriesAndBothCollectors() throws IOException {
        assertThat(services("org.apache.flink.table.factories.Factory"))
                .contains(
                        "DirtyTableFactory",
                        "LinesFormatFactory",
                        "DirtyFormatFactory",
                        "DirtyJdbcTableFactory");
        assertThat(services("io.github.flinkdirty.DirtyDataCollector"))
                .contains("LogDirtyDataCollector", "MysqlDirtyDataCollector");
    }

    private static String services(String type) throws IOException {
        try (ZipFile jar = bundle()) {
            return new String(
                    jar.getInputStream(jar.getEntry("META-INF/services/" + type)).readAllBytes(),
                    UTF_8);
        }
    }

    private static ZipFile bundle() throws IOException {
        return new ZipFile(System.getProperty("bundle.jar"));
    }
}
