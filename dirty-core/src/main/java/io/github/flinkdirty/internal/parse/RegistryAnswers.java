package io.github.flinkdirty.internal.parse;

import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.failure.DirtyHandlingException;
import io.github.flinkdirty.internal.text.Causes;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/**
 * Tells a message that names no schema from a registry that does not work. Flink reports both with
 * an {@code IOException}.
 */
final class RegistryAnswers {

    private static final String CONFLUENT =
            "org.apache.flink.formats.avro.registry.confluent.ConfluentSchemaRegistryCoder";

    /** A zero, and the id of the schema. */
    private static final int HEADER_BYTES = 5;

    private static final int SCHEMA_NOT_FOUND = 40403;

    private RegistryAnswers() {}

    /** Wraps a {@code SchemaCoder}, if it is Confluent's. */
    static Object judged(Class<?> coderType, Object coder) {
        if (!Members.isA(coder, CONFLUENT)) {
            return coder;
        }
        return Proxy.newProxyInstance(
                coderType.getClassLoader(),
                new Class<?>[] {coderType},
                (proxy, method, arguments) -> {
                    boolean reads = method.getName().equals("readSchema");
                    if (reads) {
                        requireHeader((InputStream) arguments[0]);
                    }
                    try {
                        return method.invoke(coder, arguments);
                    } catch (InvocationTargetException e) {
                        throw reads ? judge(e.getTargetException()) : e.getTargetException();
                    }
                });
    }

    /** Past this check, whatever goes wrong is the registry's answer. */
    private static void requireHeader(InputStream message) throws IOException {
        message.mark(1);
        boolean framed = message.available() >= HEADER_BYTES && message.read() == 0;
        message.reset();
        if (!framed) {
            throw new BadRecordException(
                    "The message does not start with the header of the schema registry.");
        }
    }

    private static RuntimeException judge(Throwable failure) {
        for (Throwable link : Causes.chain(failure)) {
            // The cause is left out: a registry's exception is otherwise never the record's fault.
            if (link.getClass().getSimpleName().equals("RestClientException")
                    && Members.call(link, "getErrorCode").equals(SCHEMA_NOT_FOUND)) {
                return new BadRecordException(String.valueOf(failure.getMessage()));
            }
        }
        // The client throws this for the id of a Protobuf or JSON schema, or gives null.
        if (failure instanceof ClassCastException) {
            return new BadRecordException("The message names a schema that is not Avro.");
        }
        return new DirtyHandlingException("The schema registry gave no schema.", failure);
    }
}
