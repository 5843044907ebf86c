package io.github.flinkdirty.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;

/** Answers on loopback as Confluent's schema registry does, and knows one schema. */
final class Registry implements AutoCloseable {

    /** The header of a message in that schema. */
    static final byte[] HEADER = {0, 0, 0, 0, 7};

    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    /** If set, the status and body of every answer. */
    volatile Map.Entry<Integer, String> fault;

    Registry(String schema) throws IOException {
        String known = JsonNodeFactory.instance.objectNode().put("schema", schema).toString();
        server.createContext(
                "/",
                exchange -> {
                    Map.Entry<Integer, String> answer =
                            fault != null
                                    ? fault
                                    : exchange.getRequestURI().getPath().equals("/schemas/ids/7")
                                            ? Map.entry(200, known)
                                            : Map.entry(404, error(40403));
                    try (exchange) {
                        byte[] body = answer.getValue().getBytes(UTF_8);
                        exchange.getResponseHeaders().add("Connection", "close");
                        exchange.sendResponseHeaders(answer.getKey(), body.length);
                        exchange.getResponseBody().write(body);
                    }
                });
        server.start();
    }

    static String error(int code) {
        return "{\"error_code\":" + code + ",\"message\":\"No.\"}";
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
