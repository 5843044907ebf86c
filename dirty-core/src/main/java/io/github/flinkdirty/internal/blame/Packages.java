package io.github.flinkdirty.internal.blame;

import java.util.List;
import java.util.Set;

/** What the full name of a class says about the code in it. */
final class Packages {

    private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

    private static final List<String> JDK_NETWORK =
            List.of(
                    "java.net.",
                    "java.rmi.",
                    "javax.net.",
                    "jdk.internal.net.",
                    "sun.net.",
                    "sun.nio.ch.Socket",
                    "sun.nio.ch.NioSocket",
                    "sun.rmi.",
                    "sun.security.ssl.",
                    "com.sun.jndi.");

    /** What calls a job's functions and connectors. */
    private static final List<String> ENGINE =
            List.of(
                    "org.apache.flink.api.common.serialization.",
                    "org.apache.flink.runtime.",
                    "org.apache.flink.streaming.api.",
                    "org.apache.flink.streaming.runtime.",
                    "io.github.flinkdirty.flink1.",
                    "io.github.flinkdirty.guard.",
                    "io.github.flinkdirty.internal.",
                    "io.github.flinkdirty.jdbc.",
                    "io.github.flinkdirty.sink.",
                    "io.github.flinkdirty.sql.");

    /** Below these, the third name tells one project from another. */
    private static final List<String> UMBRELLAS =
            List.of("org.apache.", "org.eclipse.", "com.github.", "io.github.", "com.google.");

    private static final Set<String> CLIENT_PACKAGES =
            Set.of(
                    "client",
                    "clients",
                    "driver",
                    "connection",
                    "channel",
                    "socket",
                    "http",
                    "httpclient",
                    "rpc",
                    "ipc",
                    "remoting",
                    "grpc",
                    "netty",
                    "okhttp3",
                    "redis",
                    "lettuce",
                    "mongodb",
                    "awssdk",
                    "amazonaws");

    private static final List<String> CLIENT_CLASSES =
            List.of("Client", "ClientImpl", "Connection", "Socket", "Channel", "Stub", "Pool");

    private static final Set<String> PARSER_PACKAGES =
            Set.of("formats", "json", "jackson", "gson", "avro", "protobuf", "csv", "xml", "yaml");

    private Packages() {}

    static boolean isJdk(String className) {
        return startsWithAny(className, JDK);
    }

    static boolean isEngine(String className) {
        return startsWithAny(className, ENGINE);
    }

    /** Code that talks to another process. */
    static boolean isClient(String className) {
        if (isJdk(className)) {
            return startsWithAny(className, JDK_NETWORK);
        }
        String outer = outerClass(className);
        return hasPackage(className, CLIENT_PACKAGES)
                || CLIENT_CLASSES.stream().anyMatch(outer::endsWith);
    }

    static boolean isParser(String className) {
        return hasPackage(className, PARSER_PACKAGES) && !isClient(className);
    }

    /** A bag of helpers serves sockets and byte arrays alike. */
    static boolean isUtility(String className) {
        String outer = outerClass(className);
        return outer.endsWith("Util") || outer.endsWith("Utils");
    }

    /** The start that the packages of one company or project share, such as {@code com.acme}. */
    static String project(String className) {
        int end = 0;
        for (int left = startsWithAny(className, UMBRELLAS) ? 3 : 2; left > 0; left--) {
            end = Math.max(end, className.indexOf('.', end + 1));
        }
        return className.substring(0, end);
    }

    private static String outerClass(String className) {
        int inner = className.indexOf('$');
        return inner < 0 ? className : className.substring(0, inner);
    }

    private static boolean hasPackage(String className, Set<String> names) {
        int start = 0;
        for (int dot = className.indexOf('.'); dot >= 0; dot = className.indexOf('.', start)) {
            if (names.contains(className.substring(start, dot))) {
                return true;
            }
            start = dot + 1;
        }
        return false;
    }

    private static boolean startsWithAny(String className, List<String> prefixes) {
        for (String prefix : prefixes) {
            if (className.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
