package io.github.flinkdirty.internal.flink;

import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.runtime.util.EnvironmentInformation;

/** Refuses a Flink that is too old. It has to load on such a Flink, so it uses nothing else. */
@Internal
public final class FlinkVersions {

    /** Vendors append to the number, as in 1.17-vvr-8. A version that is unknown may try. */
    private static final Pattern TOO_OLD = Pattern.compile("1\\.(\\d|1[0-8])(\\D.*)?");

    private FlinkVersions() {}

    /** Without this, the job would fail on the TaskManagers with a missing class or method. */
    public static void check() {
        check(EnvironmentInformation.getVersion());
    }

    static void check(String version) {
        if (TOO_OLD.matcher(version).matches()) {
            throw new UnsupportedOperationException(
                    "flink-dirty needs Flink 1.19 or later, but this is Flink "
                            + version
                            + ". It is tested on Flink 1.19, 1.20, 2.2 and 2.3.");
        }
    }
}
