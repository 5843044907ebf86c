package io.github.flinkdirty.blame;

import static io.github.flinkdirty.blame.Verdict.OUTAGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrpcTest {

    /** Fails with the status that the request names. */
    private static final MethodDescriptor<String, String> FAIL =
            MethodDescriptor.newBuilder(new Text(), new Text())
                    .setType(MethodDescriptor.MethodType.UNARY)
                    .setFullMethodName("test/fail")
                    .build();

    private static Server server;

    @BeforeAll
    static void startServer() throws IOException {
        ServerCalls.UnaryMethod<String, String> fail =
                (code, answer) ->
                        answer.onError(
                                Status.fromCode(Status.Code.valueOf(code))
                                        .withDescription("status 503, timeout or a duplicate")
                                        .asException());
        server =
                NettyServerBuilder.forAddress(new InetSocketAddress(Peer.LOOPBACK, 0))
                        .addService(
                                ServerServiceDefinition.builder("test")
                                        .addMethod(FAIL, ServerCalls.asyncUnaryCall(fail))
                                        .build())
                        .build()
                        .start();
    }

    @AfterAll
    static void stopServer() {
        server.shutdownNow();
    }

    @ParameterizedTest
    @CsvSource({
        "OUTAGE, UNAVAILABLE",
        "OUTAGE, DEADLINE_EXCEEDED",
        "OUTAGE, RESOURCE_EXHAUSTED",
        "OUTAGE, INTERNAL",
        "SUSPECT, UNAUTHENTICATED",
        "SUSPECT, PERMISSION_DENIED",
        "SUSPECT, UNIMPLEMENTED",
        "SUSPECT, NOT_FOUND",
        "DIRTY, INVALID_ARGUMENT",
        "DIRTY, OUT_OF_RANGE",
        "DIRTY, ALREADY_EXISTS"
    })
    void statusDecides(Verdict verdict, String code) throws Exception {
        verdict.isGivenTo(() -> call(server.getPort(), code, Duration.ofSeconds(30)));
    }

    @Test
    void serverThatIsDownSilentOrHangsUpIsAnOutage() throws Exception {
        for (Peer broken : List.of(Peer.down(), Peer.silent(), Peer.hangingUp())) {
            try (broken) {
                OUTAGE.isGivenTo(() -> call(broken.port(), "OK", Duration.ofMillis(300)));
            }
        }
    }

    private static void call(int port, String request, Duration deadline) {
        ManagedChannel channel =
                NettyChannelBuilder.forAddress(new InetSocketAddress(Peer.LOOPBACK, port))
                        .usePlaintext()
                        .build();
        try {
            ClientCalls.blockingUnaryCall(
                    channel, FAIL, CallOptions.DEFAULT.withDeadlineAfter(deadline), request);
        } finally {
            channel.shutdownNow();
        }
    }

    private static final class Text implements MethodDescriptor.Marshaller<String> {

        @Override
        public InputStream stream(String text) {
            return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream in) {
            try {
                return new String(in.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
