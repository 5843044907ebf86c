package io.github.flinkdirty.internal.blame;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;

/**
 * Tells which kinds of stream a class works with, from the names of types in its class file. A
 * class that cannot be read works with none.
 */
final class ClassFiles {

    private static final ClassValue<Boolean> SOCKETS =
            naming(
                    "java/net/Socket\\b",
                    "java/net/(Inet)?SocketAddress",
                    "java/nio/channels/SocketChannel",
                    "javax/net/ssl/SSLSocket",
                    "netty/channel/");

    private static final ClassValue<Boolean> MEMORY =
            naming("ByteArrayInputStream", "ByteBufferInputStream", "ByteBufInputStream");

    private ClassFiles() {}

    static boolean usesSockets(String className) {
        return !Packages.isUtility(className) && ask(SOCKETS, className);
    }

    static boolean readsFromMemory(String className) {
        return ask(MEMORY, className);
    }

    private static boolean ask(ClassValue<Boolean> question, String className) {
        try {
            return question.get(
                    Class.forName(
                            className, false, Thread.currentThread().getContextClassLoader()));
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
    }

    private static ClassValue<Boolean> naming(String... types) {
        Pattern any = Pattern.compile(String.join("|", types));
        return new ClassValue<>() {
            @Override
            protected Boolean computeValue(Class<?> type) {
                String file = "/" + type.getName().replace('.', '/') + ".class";
                try (InputStream in = type.getResourceAsStream(file)) {
                    return in != null
                            && any.matcher(new String(in.readAllBytes(), ISO_8859_1)).find();
                } catch (IOException e) {
                    return false;
                }
            }
        };
    }
}
