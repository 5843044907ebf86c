package io.github.flinkdirty.internal.source;

import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.internal.guard.Guard;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.RecordTimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssignerSupplier;
import org.apache.flink.api.common.eventtime.WatermarkAlignmentParams;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;

/**
 * Shows a watermark strategy the values of good messages and nothing else, so that a bad message
 * neither moves a watermark nor keeps a partition from going idle.
 *
 * <p>Flink asks for the timestamp, then emits, then calls the generator. So a message whose
 * assigner throws can still be made bad here, before the guard sees it.
 */
@Internal
public final class ParsedWatermarks<T> implements WatermarkStrategy<Parsed<T>> {

    private static final long serialVersionUID = 1L;

    private final WatermarkStrategy<T> strategy;
    private final ErrorClassifier classifier;

    public ParsedWatermarks(WatermarkStrategy<T> strategy, ErrorClassifier classifier) {
        this.strategy = strategy;
        this.classifier = classifier;
    }

    @Override
    public TimestampAssigner<Parsed<T>> createTimestampAssigner(
            TimestampAssignerSupplier.Context context) {
        TimestampAssigner<T> assigner = strategy.createTimestampAssigner(context);
        if (assigner instanceof RecordTimestampAssigner) {
            return new RecordTimestampAssigner<>();
        }
        return (parsed, ofMessage) -> {
            long[] timestamps = new long[parsed.values().size()];
            try {
                for (int i = 0; i < timestamps.length; i++) {
                    timestamps[i] = assigner.extractTimestamp(parsed.values().get(i), ofMessage);
                }
                parsed.setTimestamps(timestamps);
            } catch (RuntimeException | StackOverflowError e) {
                if (!Guard.isBadRecord(e, classifier)) {
                    throw e;
                }
                parsed.fail(e);
            }
            return ofMessage;
        };
    }

    @Override
    public WatermarkGenerator<Parsed<T>> createWatermarkGenerator(
            WatermarkGeneratorSupplier.Context context) {
        WatermarkGenerator<T> generator = strategy.createWatermarkGenerator(context);
        return new WatermarkGenerator<>() {
            @Override
            public void onEvent(Parsed<T> parsed, long ofMessage, WatermarkOutput output) {
                long[] timestamps = parsed.timestamps();
                for (int i = 0; i < parsed.values().size(); i++) {
                    long timestamp = timestamps == null ? ofMessage : timestamps[i];
                    generator.onEvent(parsed.values().get(i), timestamp, output);
                }
            }

            @Override
            public void onPeriodicEmit(WatermarkOutput output) {
                generator.onPeriodicEmit(output);
            }
        };
    }

    @Override
    public WatermarkAlignmentParams getAlignmentParameters() {
        return strategy.getAlignmentParameters();
    }
}
