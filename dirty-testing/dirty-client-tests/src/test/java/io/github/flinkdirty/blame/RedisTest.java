package io.github.flinkdirty.blame;

import static io.github.flinkdirty.blame.Verdict.OUTAGE;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

class RedisTest {

    private static final RedisClient LETTUCE = RedisClient.create();

    @AfterAll
    static void stopLettuce() {
        LETTUCE.shutdown(Duration.ZERO, Duration.ofSeconds(5));
    }

    @Test
    void serverThatIsDownSilentOrHangsUpIsAnOutage() throws Exception {
        for (Peer broken : List.of(Peer.down(), Peer.silent(), Peer.hangingUp())) {
            try (broken) {
                OUTAGE.isGivenTo(() -> getWithJedis(broken, "key", 200));
                OUTAGE.isGivenTo(() -> LETTUCE.connect(uri(broken, Duration.ofMillis(200))));
            }
        }
    }

    @Test
    void commandThatTimesOutIsAnOutage() throws Exception {
        try (Peer redis = failingEachGet();
                StatefulRedisConnection<String, String> connection = connect(redis)) {
            connection.setTimeout(Duration.ofMillis(100));
            OUTAGE.isGivenTo(() -> connection.sync().get("silence"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "OUTAGE, LOADING Redis is loading the dataset in memory",
        "OUTAGE, BUSY Redis is busy running a script.",
        "OUTAGE, READONLY You can't write against a read only replica.",
        "OUTAGE, CLUSTERDOWN The cluster is down",
        "OUTAGE, OOM command not allowed when used memory > 'maxmemory'.",
        "SUSPECT, NOAUTH Authentication required.",
        "SUSPECT, ERR unknown command 'JSON.GET'",
        "DIRTY, WRONGTYPE Operation against a key holding the wrong kind of value",
        "DIRTY, ERR value is not an integer or out of range"
    })
    void errorCodeDecides(Verdict verdict, String error) throws Exception {
        try (Peer redis = failingEachGet();
                StatefulRedisConnection<String, String> connection = connect(redis)) {
            verdict.isGivenTo(() -> getWithJedis(redis, error, 10_000));
            verdict.isGivenTo(() -> connection.sync().get(error));
        }
    }

    private static void getWithJedis(Peer peer, String key, int timeoutMillis) {
        try (Jedis jedis = new Jedis(Peer.HOST, peer.port(), timeoutMillis)) {
            jedis.get(key);
        }
    }

    private static StatefulRedisConnection<String, String> connect(Peer peer) {
        return LETTUCE.connect(uri(peer, Duration.ofSeconds(10)));
    }

    private static RedisURI uri(Peer peer, Duration timeout) {
        return RedisURI.Builder.redis(Peer.HOST, peer.port()).withTimeout(timeout).build();
    }

    /** Answers {@code GET} with its key as the error. */
    private static Peer failingEachGet() throws IOException {
        return Peer.serving(
                socket -> {
                    BufferedReader in = Peer.lines(socket);
                    for (String head = in.readLine(); head != null; head = in.readLine()) {
                        List<String> command = new ArrayList<>();
                        for (int left = Integer.parseInt(head.substring(1)); left > 0; left--) {
                            in.readLine();
                            command.add(in.readLine());
                        }
                        Peer.send(socket, answer(command));
                    }
                });
    }

    private static String answer(List<String> command) {
        return switch (command.get(0)) {
            case "GET" -> command.get(1).equals("silence") ? "" : "-" + command.get(1) + "\r\n";
            case "HELLO" -> "-ERR unknown command 'HELLO'\r\n";
            default -> "+OK\r\n";
        };
    }
}
