package io.github.flinkdirty.blame;

import static io.github.flinkdirty.blame.Verdict.DIRTY;
import static io.github.flinkdirty.blame.Verdict.OUTAGE;

import java.io.IOException;
import java.util.List;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Eclipse Paho, which no rule names. It has one exception class for nearly everything. */
class MqttTest {

    @Test
    void brokerThatIsDownSilentOrHangsUpIsAnOutage() throws Exception {
        for (Peer broken : List.of(Peer.down(), Peer.silent(), Peer.hangingUp())) {
            try (broken) {
                MqttClient client = client(broken);
                client.setTimeToWait(500);
                OUTAGE.isGivenTo(client::connect);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"OUTAGE, 3", "SUSPECT, 4", "SUSPECT, 5"})
    void returnCodeDecides(Verdict verdict, int unavailableOrRefused) throws Exception {
        try (Peer broker = answeringConnect(unavailableOrRefused)) {
            verdict.isGivenTo(client(broker)::connect);
        }
    }

    @Test
    void badTopicIsDirtyAndALostConnectionIsNot() throws Exception {
        Peer broker = answeringConnect(0);
        MqttClient client = client(broker);
        try (broker) {
            client.connect();
            DIRTY.isGivenTo(() -> client.publish("wild/#", new byte[1], 1, false));
        }
        OUTAGE.isGivenTo(() -> client.publish("topic", new byte[1], 1, false));
        OUTAGE.isGivenTo(() -> client.publish("topic", new byte[1], 1, false));
    }

    private static MqttClient client(Peer broker) throws MqttException {
        return new MqttClient(
                "tcp://" + Peer.HOST + ":" + broker.port(), "test", new MemoryPersistence());
    }

    private static Peer answeringConnect(int returnCode) throws IOException {
        return Peer.serving(
                socket -> {
                    socket.getInputStream().readNBytes(socket.getInputStream().readNBytes(2)[1]);
                    socket.getOutputStream().write(new byte[] {0x20, 2, 0, (byte) returnCode});
                });
    }
}
