package io.github.flinkdirty.jdbc.internal;

/** Names in MySQL's dialect. */
public final class MysqlNames {

    private MysqlNames() {}

    /** The result is one identifier, whatever the name holds. */
    public static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
