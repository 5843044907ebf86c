package io.github.flinkdirty.blame;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.flink.util.function.ThrowingRunnable;

/** A port on loopback that acts out one kind of failure. */
final class Peer implements Closeable {

    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final String HOST = LOOPBACK.getHostAddress();

    private final Queue<Closeable> open = new ConcurrentLinkedQueue<>();
    private final int port;

    private Peer(Closeable socket, int port) {
        this.port = port;
        open.add(socket);
    }

    /** Holds its port without listening, so that connections are refused. */
    static Peer down() throws IOException {
        Socket bound = new Socket();
        bound.bind(new InetSocketAddress(LOOPBACK, 0));
        return new Peer(bound, bound.getLocalPort());
    }

    static Peer silent() throws IOException {
        return serving(socket -> {});
    }

    static Peer hangingUp() throws IOException {
        return serving(Socket::shutdownOutput);
    }

    /** Reads the head of an HTTP request, sends the text, and hangs up. */
    static Peer answering(String response) throws IOException {
        return serving(
                socket -> {
                    BufferedReader request = lines(socket);
                    String line;
                    do {
                        line = request.readLine();
                    } while (line != null && !line.isEmpty());
                    send(socket, response);
                    socket.shutdownOutput();
                });
    }

    static Peer answering(int status, String body) throws IOException {
        return answering(
                "HTTP/1.1 %d Status\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
                        .formatted(status, body.length(), body));
    }

    /** Runs the script for each connection, on a thread of its own. */
    static Peer serving(ThrowingConsumer<Socket, IOException> script) throws IOException {
        ServerSocket server = new ServerSocket(0, 50, LOOPBACK);
        Peer peer = new Peer(server, server.getLocalPort());
        peer.start(
                () -> {
                    while (true) {
                        Socket socket = server.accept();
                        peer.open.add(socket);
                        peer.start(() -> script.accept(socket));
                    }
                });
        return peer;
    }

    static BufferedReader lines(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
    }

    static void send(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }

    int port() {
        return port;
    }

    String url() {
        return "http://" + HOST + ":" + port + "/";
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(open);
    }

    private void start(ThrowingRunnable<IOException> work) {
        Thread thread =
                new Thread(
                        () -> {
                            try {
                                work.run();
                            } catch (IOException closed) {
                                // The client or the test is done.
                            }
                        });
        thread.setDaemon(true);
        thread.start();
    }
}
