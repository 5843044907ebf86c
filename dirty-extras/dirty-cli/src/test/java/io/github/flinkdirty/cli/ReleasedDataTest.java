package io.github.flinkdirty.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.testing.ReleasedData;
import io.github.flinkdirty.testing.TestDatabase;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The command line on what a release has stored, as a user with the documented grants alone. */
class ReleasedDataTest {

    @AutoClose private final TestDatabase db = TestDatabase.create();

    @ParameterizedTest
    @EnumSource
    void eachCommandWorksWithItsGrant(ReleasedData release) throws IOException {
        release.loadInto(db);
        int entries = release.viewRows().size();
        db.execute("CREATE USER " + db.name() + " IDENTIFIED BY 'secret'", grant("SELECT", "*"));

        assertThat(run("summary", "--json").json().get("total").asInt()).isEqualTo(entries);
        assertThat(run("export").out()).hasLineCount(entries);
        assertThat(
                        run("list", "--status", "replayed", "--json")
                                .json()
                                .at("/0/failedReplays")
                                .asInt())
                .isEqualTo(2);

        assertThat(run("discard", "--all").err()).contains("UPDATE command denied");
        db.execute(grant("UPDATE", "dirty_data_entry"));
        assertThat(run("discard", "--all").exit()).isZero();
        assertThat(db.count("dirty_data WHERE status = 'open'")).isZero();

        // The entries are from when they were recorded, which the clock of this machine may
        // precede.
        db.execute(
                "UPDATE dirty_data_entry SET created_ms = 0", grant("DELETE", "dirty_data_entry"));
        assertThat(run("purge", "--older-than", "1d").exit()).isZero();
        assertThat(db.count("dirty_data_history")).isZero();
    }

    private String grant(String right, String table) {
        return "GRANT " + right + " ON " + db.name() + "." + table + " TO " + db.name();
    }

    private Fixture.Result run(String... arguments) {
        return Fixture.run(
                Map.of("DIRTY_URL", db.url(), "DIRTY_USER", db.name(), "DIRTY_PASSWORD", "secret"),
                false,
                arguments);
    }
}
