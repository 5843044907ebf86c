package io.github.flinkdirty.jdbc.internal;

import org.apache.flink.annotation.Internal;

/** Names in MySQL's dialect. */
@Internal
public final class MysqlNames {

    private MysqlNames() {}

    /** The result is one identifier, whatever the name holds. */
    public static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
