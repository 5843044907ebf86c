package io.github.flinkdirty.internal.blame;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The exceptions whose type says all. They go by name, so that those of libraries which may be
 * absent can be listed. The nearest listed superclass counts.
 */
final class KnownTypes {

    private static final Map<String, Sign> SIGNS = new HashMap<>();

    static {
        list(Sign.OVERFLOW, "java.lang.StackOverflowError");
        list(
                Sign.FATAL,
                "java.lang.Error",
                "java.lang.InterruptedException",
                "java.util.concurrent.CancellationException",
                "org.apache.flink.runtime.execution.CancelTaskException",
                "org.apache.flink.runtime.execution.SuppressRestartsException",
                "org.apache.flink.streaming.runtime.tasks.ExceptionInChainedOperatorException",
                "io.github.flinkdirty.failure.NoRestartException",
                "io.github.flinkdirty.failure.DirtyHandlingException");
        list(
                Sign.OUTAGE,
                "java.net.SocketException",
                "java.net.UnknownHostException",
                "java.net.http.HttpTimeoutException",
                "java.io.InterruptedIOException",
                "java.nio.channels.ClosedChannelException",
                "java.nio.channels.UnresolvedAddressException",
                "javax.net.ssl.SSLException",
                "javax.naming.CommunicationException",
                "java.util.concurrent.TimeoutException",
                "org.apache.http.NoHttpResponseException",
                "org.apache.http.ConnectionClosedException",
                kafka("RetriableException"));
        list(
                Sign.SUSPECT,
                "java.io.FileNotFoundException",
                "java.nio.file.FileSystemException",
                "java.lang.ReflectiveOperationException",
                "java.lang.TypeNotPresentException",
                "java.lang.reflect.InaccessibleObjectException",
                "java.lang.SecurityException",
                "java.security.KeyStoreException",
                "java.security.NoSuchAlgorithmException",
                "java.security.NoSuchProviderException",
                "java.util.MissingResourceException",
                "java.util.concurrent.RejectedExecutionException",
                "org.rocksdb.RocksDBException",
                "org.forstdb.RocksDBException",
                kafka("AuthenticationException"),
                kafka("AuthorizationException"),
                "io.confluent.kafka.schemaregistry.client.rest.exceptions.RestClientException",
                "org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.rest.exceptions.RestClientException");
        // The usual failures of a flood, which so need no look at their stack trace.
        list(
                Sign.NONE,
                "java.lang.ArithmeticException",
                "java.lang.ClassCastException",
                "java.lang.IllegalArgumentException",
                "java.lang.IndexOutOfBoundsException",
                "java.lang.NullPointerException",
                "java.lang.reflect.InvocationTargetException",
                "java.net.MalformedURLException",
                "java.net.URISyntaxException",
                "java.nio.BufferUnderflowException",
                "java.nio.charset.CharacterCodingException",
                "java.text.ParseException",
                "java.time.DateTimeException",
                "io.github.flinkdirty.failure.BadRecordException");
    }

    private KnownTypes() {}

    static Optional<Sign> signOf(Class<?> type) {
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            Sign sign = SIGNS.get(level.getName());
            if (sign != null) {
                return Optional.of(sign);
            }
        }
        return Optional.empty();
    }

    /** In parts, or the SQL bundle would relocate the name with its own copy of Kafka's client. */
    private static String kafka(String exception) {
        return String.join(".", "org.apache", "kafka.common.errors", exception);
    }

    private static void list(Sign sign, String... typeNames) {
        for (String name : typeNames) {
            SIGNS.put(name, sign);
        }
    }
}
