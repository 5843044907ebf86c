package io.github.flinkdirty.failure;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdirty.internal.blame.Sign;
import io.github.flinkdirty.internal.blame.Signs;
import io.github.flinkdirty.internal.text.Causes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The rules of {@link ErrorClassifier#blames}, in their order. */
final class Judgement {

    /** {@link ErrorClassifier#standard}. */
    enum Standard implements ErrorClassifier {
        INSTANCE;

        @Override
        public boolean isBadRecord(Exception error) {
            return pointAtNothingElse(Signs.of(error));
        }
    }

    /** {@link ErrorClassifier#alsoBlaming}. */
    static final class Declared implements ErrorClassifier {

        private static final long serialVersionUID = 1L;

        private final ErrorClassifier rest;
        private final List<Class<? extends Throwable>> types = new ArrayList<>();

        Declared(ErrorClassifier before, Class<? extends Throwable> type) {
            checkArgument(!Signs.isFatal(type), "%s is never a record's fault.", type.getName());
            if (before instanceof Declared) {
                types.addAll(((Declared) before).types);
            }
            types.add(type);
            rest = before instanceof Declared ? ((Declared) before).rest : before;
        }

        @Override
        public boolean isBadRecord(Exception error) {
            return isDeclared(error, types) || rest.isBadRecord(error);
        }

        @Override
        public boolean blames(Throwable error) {
            return Judgement.blames(error, rest, types);
        }
    }

    private Judgement() {}

    static boolean blames(
            Throwable error,
            ErrorClassifier classifier,
            List<Class<? extends Throwable>> declared) {
        Set<Sign> signs = Signs.of(error);
        if (signs.contains(Sign.FATAL)) {
            return false;
        } else if (classifier == Standard.INSTANCE && pointAtNothingElse(signs)) {
            return true;
        } else if (isDeclared(error, declared)) {
            return true;
        } else if (signs.contains(Sign.OUTAGE) || signs.contains(Sign.OVERFLOW)) {
            return false;
        } else if (Causes.find(error, BadRecordException.class).isPresent()) {
            return true;
        }
        // ChunJun's connectors also report failures as a bare Throwable.
        return classifier.isBadRecord(
                error instanceof Exception ? (Exception) error : new Exception(error));
    }

    private static boolean pointAtNothingElse(Set<Sign> signs) {
        return signs.size() == 1 && signs.contains(Sign.NONE);
    }

    private static boolean isDeclared(Throwable error, List<Class<? extends Throwable>> types) {
        for (Throwable link : Causes.chain(error)) {
            if (link instanceof BadRecordException && ((BadRecordException) link).despiteCause) {
                return true;
            }
            for (Class<?> type : types) {
                if (type.isInstance(link)) {
                    return true;
                }
            }
        }
        return false;
    }
}
