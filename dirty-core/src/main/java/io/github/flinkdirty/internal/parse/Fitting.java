package io.github.flinkdirty.internal.parse;

import java.io.IOException;

/** What one of Flink's schemas needs around each message, once its parts have been replaced. */
interface Fitting {

    /** Far above real data, and low enough for parsers that recurse. Jackson has the same bound. */
    int MAX_DEPTH = 1000;

    /** The reason for every message that holds more than its parser would read. */
    String UNREAD_REST = "The message goes on after its first record.";

    /** Needs nothing. */
    Fitting NONE = new Fitting() {};

    default void beforeMessage() {}

    /** Called if the schema has not thrown. */
    default void afterMessage() throws IOException {}
}
