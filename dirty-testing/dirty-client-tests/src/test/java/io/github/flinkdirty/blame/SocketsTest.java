package io.github.flinkdirty.blame;

import static io.github.flinkdirty.blame.Verdict.OUTAGE;

import io.netty.handler.timeout.ReadTimeoutException;
import io.netty.handler.timeout.WriteTimeoutException;
import java.io.DataInputStream;
import java.net.Socket;
import org.junit.jupiter.api.Test;

/** Jobs that speak a protocol themselves. */
class SocketsTest {

    @Test
    void peerThatHangsUpIsAnOutage() throws Exception {
        try (Peer peer = Peer.hangingUp();
                Socket socket = new Socket(Peer.LOOPBACK, peer.port())) {
            OUTAGE.isGivenTo(() -> new DataInputStream(socket.getInputStream()).readInt());
        }
    }

    @Test
    void timeOutsOfNettyAreOutagesThoughTheyHaveNoStackTrace() throws Exception {
        OUTAGE.isGivenTo(
                () -> {
                    throw ReadTimeoutException.INSTANCE;
                });
        OUTAGE.isGivenTo(
                () -> {
                    throw WriteTimeoutException.INSTANCE;
                });
    }
}
