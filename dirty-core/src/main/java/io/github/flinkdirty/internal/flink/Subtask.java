package io.github.flinkdirty.internal.flink;

/** What a store needs to show each record once. Every {@code CollectorContext} is one. */
public interface Subtask {

    TaskContext task();

    Lineage lineage();
}
