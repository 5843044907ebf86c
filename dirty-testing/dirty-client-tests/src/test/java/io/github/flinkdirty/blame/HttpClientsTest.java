package io.github.flinkdirty.blame;

import static io.github.flinkdirty.blame.Verdict.DIRTY;
import static io.github.flinkdirty.blame.Verdict.OUTAGE;
import static io.github.flinkdirty.blame.Verdict.SUSPECT;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.BasicResponseHandler;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HttpClientsTest {

    enum Client {
        URL_CONNECTION {
            @Override
            void get(String url) throws IOException {
                try (InputStream body =
                        URI.create(url).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
                    body.readAllBytes();
                }
            }
        },
        JAVA_NET_HTTP {
            @Override
            void get(String url) throws Exception {
                int status =
                        HttpClient.newHttpClient()
                                .send(
                                        HttpRequest.newBuilder(URI.create(url)).build(),
                                        HttpResponse.BodyHandlers.ofString())
                                .statusCode();
                throw new IllegalStateException("Lookup failed with status " + status);
            }
        },
        OKHTTP {
            @Override
            void get(String url) throws IOException {
                try (Response response =
                        new OkHttpClient()
                                .newCall(new Request.Builder().url(url).build())
                                .execute()) {
                    response.body().string();
                    throw new IOException("Unexpected code " + response);
                }
            }
        },
        APACHE_4 {
            @Override
            void get(String url) throws IOException {
                try (var client = HttpClients.custom().disableAutomaticRetries().build()) {
                    client.execute(new HttpGet(url), new BasicResponseHandler());
                }
            }
        },
        APACHE_5 {
            @Override
            void get(String url) throws IOException {
                try (var client =
                        org.apache.hc.client5.http.impl.classic.HttpClients.custom()
                                .disableAutomaticRetries()
                                .build()) {
                    client.execute(
                            new org.apache.hc.client5.http.classic.methods.HttpGet(url),
                            new BasicHttpClientResponseHandler());
                }
            }
        };

        abstract void get(String url) throws Exception;

        /** These return the status, and the job's own code reports it in words. */
        Verdict onServerError() {
            return this == JAVA_NET_HTTP || this == OKHTTP ? SUSPECT : OUTAGE;
        }
    }

    @ParameterizedTest
    @EnumSource
    void connectionThatIsRefusedClosedOrCutIsAnOutage(Client client) throws Exception {
        String chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
        for (Peer broken :
                List.of(
                        Peer.down(),
                        Peer.answering(""),
                        Peer.answering(chunked + "9\r\ncut"),
                        Peer.answering(chunked + "3\r\ncut\r\n"))) {
            try (broken) {
                OUTAGE.isGivenTo(() -> client.get(broken.url()));
            }
        }
    }

    /** {@code URLConnection} does not notice this. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "URL_CONNECTION")
    void bodyThatIsShorterThanAnnouncedIsAnOutage(Client client) throws Exception {
        try (Peer peer = Peer.answering("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\ncut")) {
            OUTAGE.isGivenTo(() -> client.get(peer.url()));
        }
    }

    @ParameterizedTest
    @EnumSource
    void statusDecides(Client client) throws Exception {
        expect(client.onServerError(), client, 429, 500, 503);
        expect(SUSPECT, client, 401, 403, 404);
        expect(DIRTY, client, 400, 422);
    }

    @Test
    void clientThatIsClosedIsAnOutage() throws Exception {
        CloseableHttpClient client = HttpClients.createDefault();
        client.close();
        try (Peer peer = Peer.down()) {
            OUTAGE.isGivenTo(() -> client.execute(new HttpGet(peer.url())));
        }
    }

    @ParameterizedTest
    @EnumSource
    void urlThatTheRecordHasSpoiltIsDirty(Client client) throws Exception {
        DIRTY.isGivenTo(() -> client.get("time out"));
    }

    private static void expect(Verdict verdict, Client client, int... statuses) throws Exception {
        for (int status : statuses) {
            String misleading = verdict == DIRTY ? "status 503 timeout" : "invalid value";
            try (Peer peer = Peer.answering(status, misleading)) {
                verdict.isGivenTo(() -> client.get(peer.url()));
            }
        }
    }
}
