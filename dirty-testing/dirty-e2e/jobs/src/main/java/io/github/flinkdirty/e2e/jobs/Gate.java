package io.github.flinkdirty.e2e.jobs;

import io.github.flinkdirty.testing.Probe;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;

/** Lets the test pace and fail the job. */
final class Gate<T> extends RichMapFunction<T, T> {

    private static final long serialVersionUID = 1L;

    private final String probe;

    private final FilterFunction<T> paced;

    Gate(String probe, FilterFunction<T> paced) {
        this.paced = paced;
        this.probe = probe;
    }

    @Override
    public void open(OpenContext context) {
        TaskInfo task = getRuntimeContext().getTaskInfo();
        Probe.of(probe).opens.add(task.getIndexOfThisSubtask() + "#" + task.getAttemptNumber());
    }

    @Override
    public T map(T record) throws Exception {
        if (paced.filter(record)) {
            Probe.of(probe).pass();
        }
        return record;
    }
}
