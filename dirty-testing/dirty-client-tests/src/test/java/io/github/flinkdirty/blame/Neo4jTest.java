package io.github.flinkdirty.blame;

import static io.github.flinkdirty.blame.Verdict.OUTAGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neo4j.driver.AuthTokens;
import org.neo4j.driver.Config;
import org.neo4j.driver.Driver;
import org.neo4j.driver.GraphDatabase;
import org.neo4j.driver.Session;

/** Neo4j's driver, against a server that speaks a little of Bolt 4.4. */
class Neo4jTest {

    private static final int RUN = 0x10;
    private static final int PULL = 0x3F;
    private static final int SUCCESS = 0x70;
    private static final int IGNORED = 0x7E;
    private static final int FAILURE = 0x7F;

    @Test
    void serverThatIsDownSilentOrHangsUpIsAnOutage() throws Exception {
        for (Peer broken : List.of(Peer.down(), Peer.silent(), Peer.hangingUp())) {
            try (broken) {
                expect(OUTAGE, broken, 300);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "OUTAGE, TransientError.General.DatabaseUnavailable, Database 'neo4j' is unavailable.",
        "OUTAGE, TransientError.Transaction.DeadlockDetected, Can't acquire a lock.",
        "OUTAGE, ClientError.Cluster.NotALeader, No write operations are allowed on this database.",
        "SUSPECT, ClientError.Security.Forbidden, Create node is not allowed for this user.",
        "SUSPECT, ClientError.Database.DatabaseNotFound, Database does not exist.",
        "SUSPECT, ClientError.Statement.SyntaxError, Invalid input 'CRATE'",
        "DIRTY, ClientError.Schema.ConstraintValidationFailed, Node(1) already exists",
        "DIRTY, ClientError.Statement.ArithmeticError, / by zero"
    })
    void errorCodeDecides(Verdict verdict, String code, String message) throws Exception {
        try (Peer server = failingEachQuery("Neo." + code, message)) {
            expect(verdict, server, 10_000);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Waiting for the driver to stop takes long.
    private static void expect(Verdict verdict, Peer server, int timeoutMillis) throws Exception {
        Driver driver =
                GraphDatabase.driver(
                        "bolt://" + Peer.HOST + ":" + server.port(),
                        AuthTokens.none(),
                        Config.builder()
                                .withConnectionTimeout(timeoutMillis, TimeUnit.MILLISECONDS)
                                .build());
        try (Session session = driver.session()) {
            verdict.isGivenTo(() -> session.run("CREATE ()").consume());
        } finally {
            driver.closeAsync();
        }
    }

    private static Peer failingEachQuery(String code, String message) throws IOException {
        return Peer.serving(
                socket -> {
                    DataInputStream in = new DataInputStream(socket.getInputStream());
                    DataOutputStream out = new DataOutputStream(socket.getOutputStream());
                    in.readNBytes(20);
                    out.writeInt(0x0404);
                    while (true) {
                        byte[] request = in.readNBytes(in.readUnsignedShort());
                        in.readShort();
                        switch (request[1]) {
                            case RUN -> answer(out, FAILURE, "code", code, "message", message);
                            case PULL -> answer(out, IGNORED);
                            default ->
                                    answer(
                                            out,
                                            SUCCESS,
                                            "server",
                                            "Neo4j/4.4.0",
                                            "connection_id",
                                            "1");
                        }
                    }
                });
    }

    private static void answer(DataOutputStream out, int tag, String... map) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        body.write(map.length == 0 ? 0xB0 : 0xB1);
        body.write(tag);
        if (map.length > 0) {
            body.write(0xA0 + map.length / 2);
        }
        for (String text : map) {
            body.write(0xD0);
            body.write(text.length());
            body.write(text.getBytes(UTF_8));
        }
        out.writeShort(body.size());
        body.writeTo(out);
        out.writeShort(0);
    }
}
