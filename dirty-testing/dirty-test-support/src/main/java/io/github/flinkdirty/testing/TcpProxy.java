package io.github.flinkdirty.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.flink.util.function.ThrowingRunnable;

/** Stands between a client and a server on loopback, and cuts connections at chosen moments. */
public final class TcpProxy implements AutoCloseable {

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicInteger cutsLeft = new AtomicInteger();
    private volatile MysqlServer target;
    private volatile String trigger = "";
    private volatile boolean afterServerHasActed;

    TcpProxy(MysqlServer target) throws IOException {
        this.target = target;
        inBackground(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** The next requests that hold the text never reach the server. */
    public void cutRequests(String text, int times) {
        arm(text, times, false);
    }

    /** The next requests that hold the text are carried out, and their answers are lost. */
    public void cutAnswers(String text, int times) {
        arm(text, times, true);
    }

    /** How many of the cuts that were ordered have not happened yet. */
    public int cutsLeft() {
        return cutsLeft.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    /** New connections go to another server; those that are open stay where they are. */
    void redirect(MysqlServer target) {
        this.target = target;
    }

    private void arm(String text, int times, boolean after) {
        trigger = text;
        afterServerHasActed = after;
        cutsLeft.set(times);
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            Socket client = listener.accept();
            Socket server = new Socket(target.host, target.port);
            AtomicBoolean loseAnswer = new AtomicBoolean();
            inBackground(
                    () ->
                            relay(
                                    client,
                                    server,
                                    request -> {
                                        if (request.contains(trigger)
                                                && cutsLeft.getAndUpdate(
                                                                left -> Math.max(0, left - 1))
                                                        > 0) {
                                            loseAnswer.set(true);
                                            return afterServerHasActed;
                                        }
                                        return true;
                                    }));
            inBackground(() -> relay(server, client, answer -> !loseAnswer.get()));
        }
    }

    private void relay(Socket from, Socket to, Predicate<String> passes) throws IOException {
        sockets.add(from);
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[1 << 16];
            int length;
            while ((length = from.getInputStream().read(buffer)) > 0
                    && passes.test(new String(buffer, 0, length, StandardCharsets.ISO_8859_1))) {
                to.getOutputStream().write(buffer, 0, length);
            }
        } finally {
            sockets.remove(from);
        }
    }

    private static void inBackground(ThrowingRunnable<IOException> work) {
        Thread thread =
                new Thread(
                        () -> {
                            try {
                                work.run();
                            } catch (IOException closed) {
                                // Each of these threads ends by its socket being closed.
                            }
                        },
                        "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }
}
