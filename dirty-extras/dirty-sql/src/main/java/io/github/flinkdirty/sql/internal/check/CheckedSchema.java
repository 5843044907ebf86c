package io.github.flinkdirty.sql.internal.check;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.internal.guard.Guard;
import io.github.flinkdirty.internal.parse.Parser;
import io.github.flinkdirty.internal.text.Causes;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a format throws for a bad message into a {@link BadRecordException} that names the
 * column, and adds the checks that formats leave out.
 *
 * <p>It must run under a guard, whose collector holds the rows of a message until all are good.
 */
final class CheckedSchema implements DeserializationSchema<RowData>, Parser.Isolating {

    private static final long serialVersionUID = 1L;

    /** The JSON and CSV formats name the field nowhere else: one link for each level of nesting. */
    private static final Pattern AT_FIELD =
            Pattern.compile("Fail to deserialize at field: (.+)\\.");

    private final DeserializationSchema<RowData> schema;
    private final RowType type;
    private final Rules rules;
    private final RowCheck rowCheck;
    private final boolean requiresUtf8;

    private transient @Nullable Parser<DeserializationSchema<RowData>> parser;
    private transient @Nullable MessageCheck messageCheck;

    CheckedSchema(DeserializationSchema<RowData> schema, RowType type, Rules rules) {
        this.schema = schema;
        this.type = type;
        this.rules = rules;
        this.rowCheck = new RowCheck(type, rules::isKey, rules.strict);
        this.requiresUtf8 = rules.strict && rules.readsUtf8(type);
    }

    @Override
    public void open(InitializationContext context) throws Exception {
        messageCheck = new MessageCheck(rules.format, type, rules::isKey, rules.strict);
        parser = Parser.open(schema, context, messageCheck.shape());
    }

    @Override
    public void deserialize(byte @Nullable [] message, Collector<RowData> out) throws IOException {
        requireNonNull(messageCheck).start(message, requiresUtf8);
        try {
            requireNonNull(parser).parse(copy -> copy.deserialize(message, checking(out)));
        } catch (IOException | RuntimeException e) {
            if (!Guard.isBadRecord(e, Parser.CLASSIFIER)) {
                throw e;
            }
            // A tombstone or an empty line holds nothing that could be lost.
            if (message != null && message.length > 0) {
                throw blame(e);
            }
        }
    }

    @Override
    public RowData deserialize(byte[] message) {
        throw new UnsupportedOperationException("A message may hold any number of rows.");
    }

    @Override
    public boolean isEndOfStream(RowData next) {
        return schema.isEndOfStream(next);
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return schema.getProducedType();
    }

    private Collector<RowData> checking(Collector<RowData> out) {
        return new Collector<>() {
            @Override
            public void collect(@Nullable RowData row) {
                if (row == null) {
                    throw new BadRecordException("The message holds null in place of a row.");
                }
                requireNonNull(messageCheck).judge(row);
                rowCheck.check(row);
                out.collect(row);
            }

            @Override
            public void close() {}
        };
    }

    private static BadRecordException blame(Exception error) {
        Optional<BadRecordException> declared = Causes.find(error, BadRecordException.class);
        String field =
                Causes.chain(error).stream()
                        .map(link -> AT_FIELD.matcher(String.valueOf(link.getMessage())))
                        .filter(Matcher::matches)
                        .map(named -> named.group(1))
                        .collect(Collectors.joining("."));
        if (declared.isPresent() && (field.isEmpty() || declared.get().getField().isPresent())) {
            return declared.get();
        }
        return field.isEmpty()
                ? new BadRecordException("The message cannot be parsed.", null, error)
                : new BadRecordException(
                        "The field '" + field + "' cannot be parsed.", field, error);
    }

    /** What a table asks of its format. */
    static final class Rules implements Serializable {
        private static final long serialVersionUID = 1L;

        final String format;
        final boolean strict;
        private final List<String> key;
        private final boolean rawIsUtf8;

        Rules(String format, List<String> key, boolean strict, boolean rawIsUtf8) {
            this.format = format;
            this.key = List.copyOf(key);
            this.strict = strict;
            this.rawIsUtf8 = rawIsUtf8;
        }

        /** Without a primary key, only the whole row says which row is meant. */
        boolean isKey(String column) {
            return key.isEmpty() || key.contains(column);
        }

        /** Whether the format takes a whole message for UTF-8 text. */
        boolean readsUtf8(RowType type) {
            Syntax syntax = Syntax.of(format);
            return syntax == Syntax.RAW
                    ? rawIsUtf8 && type.getTypeAt(0).is(LogicalTypeFamily.CHARACTER_STRING)
                    : syntax == Syntax.JSON || syntax == Syntax.CSV;
        }
    }
}
