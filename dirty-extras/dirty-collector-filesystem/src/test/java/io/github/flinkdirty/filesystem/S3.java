package io.github.flinkdirty.filesystem;

import io.github.flinkdirty.testing.MinioServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.DefaultPluginManager;
import org.apache.flink.core.plugin.DirectoryBasedPluginFinder;

/** One MinIO for all tests, behind Flink's plug-in for S3. */
final class S3 {

    private static MinioServer server;

    private S3() {}

    static synchronized MinioServer server() throws IOException {
        if (server == null) {
            server = new MinioServer();
            Configuration flink = Configuration.fromMap(server.flinkOptions());
            FileSystem.initialize(
                    flink,
                    new DefaultPluginManager(
                            new DirectoryBasedPluginFinder(Path.of("target/plugins")).findPlugins(),
                            CoreOptions.getPluginParentFirstLoaderPatterns(flink)));
        }
        return server;
    }

    static String newFolder() throws IOException {
        server();
        return MinioServer.BUCKET + "/bad rows/" + UUID.randomUUID() + "/";
    }
}
