package io.github.flinkdirty.filesystem;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;

/** In an outage the server is dead. */
class S3CollectorContractTest extends FolderCollectorContract {

    private String url;

    @BeforeEach
    void nameFolder() throws IOException {
        url = S3.newFolder();
    }

    @Override
    String url() {
        return url;
    }

    @Override
    protected void beginOutage() throws IOException {
        S3.server().kill();
    }

    @Override
    protected void endOutage() throws IOException {
        S3.server().start();
    }
}
