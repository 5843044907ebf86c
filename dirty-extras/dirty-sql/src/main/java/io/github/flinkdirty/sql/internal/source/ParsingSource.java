package io.github.flinkdirty.sql.internal.source;

import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.internal.flink.TaskContext;
import io.github.flinkdirty.internal.source.Parsed;
import io.github.flinkdirty.internal.source.ParsedType;
import io.github.flinkdirty.internal.source.ParsedWatermarks;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.commons.lang3.ClassUtils;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's source of raw rows, with readers that parse. Its splits and its state are unchanged. It
 * is a proxy so that it keeps the interfaces of whichever version it stands for, such as lineage.
 */
final class ParsingSource implements InvocationHandler, Serializable {

    private static final long serialVersionUID = 1L;

    private final Source<?, ?, ?> source;
    private final RowParser parser;
    private final TypeInformation<Parsed<RowData>> type;

    private ParsingSource(
            Source<?, ?, ?> source, RowParser parser, TypeInformation<Parsed<RowData>> type) {
        this.source = source;
        this.parser = parser;
        this.type = type;
    }

    /** A source does not join a job until something reads it, so the raw one can be dropped. */
    @SuppressWarnings("unchecked") // The proxy's readers emit this type.
    static DataStream<Parsed<RowData>> inPlaceOf(
            DataStream<RowData> raw,
            RowParser parser,
            WatermarkStrategy<RowData> watermarks,
            TypeInformation<RowData> rowType) {
        if (!(raw.getTransformation() instanceof SourceTransformation)) {
            throw new ValidationException("This version of the Kafka connector cannot be guarded.");
        }
        SourceTransformation<?, ?, ?> original =
                (SourceTransformation<?, ?, ?>) raw.getTransformation();
        Class<?> sourceClass = original.getSource().getClass();
        ParsedType<RowData> type = new ParsedType<>(rowType);
        Source<Parsed<RowData>, ?, ?> parsing =
                (Source<Parsed<RowData>, ?, ?>)
                        Proxy.newProxyInstance(
                                sourceClass.getClassLoader(),
                                ClassUtils.getAllInterfaces(sourceClass).toArray(new Class<?>[0]),
                                new ParsingSource(original.getSource(), parser, type));

        DataStream<Parsed<RowData>> parsed =
                raw.getExecutionEnvironment()
                        .fromSource(
                                parsing,
                                new ParsedWatermarks<>(watermarks, ErrorClassifier.causedBy()),
                                original.getName(),
                                type);
        parsed.getTransformation().setUid(original.getUid());
        parsed.getTransformation()
                .setParallelism(original.getParallelism(), original.isParallelismConfigured());
        return parsed;
    }

    @Override
    @SuppressWarnings("unchecked") // The source is one of raw rows.
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
            throws Throwable {
        if (method.getName().equals("getProducedType")) {
            return type;
        } else if (method.getName().equals("createReader")) {
            SourceReaderContext context = (SourceReaderContext) arguments[0];
            parser.open(TaskContext.of(context).schemaContext());
            return new ParsingReader<>(
                    ((Source<RowData, ?, ?>) source).createReader(context), parser);
        }
        try {
            return method.invoke(source, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
