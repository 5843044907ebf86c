package io.github.flinkdirty.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A real MySQL or MariaDB on loopback that a test may kill or freeze. */
public final class Mysqld implements AutoCloseable {

    private final ServerProcess process = new ServerProcess("mysql");
    private final int port = Programs.freePort();
    private final List<String> command = new ArrayList<>();

    /** The launcher is what stands before each command. */
    private Mysqld(List<String> launcher, Path program, String... options) {
        String data = "--datadir=" + process.folder().resolve("data");
        String user = "--user=" + System.getProperty("user.name");
        String base = "--basedir=" + program.resolve("../..").normalize();
        command.addAll(launcher);
        Collections.addAll(command, program.toString(), "--no-defaults", data, user);
        if (run(launcher, program.toString(), "--version").contains("MariaDB")) {
            command.add(base);
            run(
                    launcher,
                    program.resolve("../../bin/mariadb-install-db").normalize().toString(),
                    "--no-defaults",
                    base,
                    data,
                    "--force",
                    "--auth-root-authentication-method=normal",
                    "--skip-test-db");
        } else {
            // Only the set-up does without durability.
            Programs.run(
                    program.toString(),
                    "--no-defaults",
                    "--initialize-insecure",
                    "--innodb-flush-method=nosync",
                    "--skip-innodb-doublewrite",
                    "--skip-log-bin",
                    data,
                    user);
        }
        Collections.addAll(
                command,
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + process.folder().resolve("s"),
                "--loose-mysqlx=OFF");
        if (Boolean.getBoolean("test.mysql.no-sync")) {
            // A commit still reaches the operating system, so it outlives a kill of the server.
            Collections.addAll(command, "--innodb-flush-log-at-trx-commit=2", "--sync-binlog=0");
        }
        Collections.addAll(command, options);
        start();
    }

    /** Starts a new server from the PATH or conda-forge; skips the test if there is none. */
    public static Mysqld launch(String... options) {
        Path program =
                Programs.find("mysqld", "mysql-server=9.6")
                        .orElseThrow(
                                () ->
                                        Programs.missing(
                                                "No MySQL server: set DIRTY_TEST_MYSQL_URL, start"
                                                    + " Docker, or put mysqld or micromamba on the"
                                                    + " PATH. Tests that kill the server need one"
                                                    + " of the last two."));
        return new Mysqld(List.of(), program, options);
    }

    /** Starts a new MariaDB from the PATH or Debian's package; skips the test if there is none. */
    public static Mysqld launchMariaDb(String... options) {
        Optional<Path> installed = Programs.onPath("mariadbd");
        if (installed.isPresent()) {
            return new Mysqld(List.of(), installed.get(), options);
        }
        Path root =
                DebianPackages.unpack("mariadb-server-core", "mariadb-client-core")
                        .orElseThrow(
                                () ->
                                        Programs.missing(
                                                "No MariaDB server: put mariadbd or apt-get on the"
                                                        + " PATH."));
        return new Mysqld(
                DebianPackages.launcher(root), root.resolve("usr/sbin/mariadbd"), options);
    }

    public MysqlServer server() {
        return new MysqlServer("127.0.0.1", port, "", "root", "");
    }

    /** Starts the server, after {@link #kill} again, and waits until it answers. */
    public void start() {
        process.start(command, () -> server().connect("").close());
    }

    public void kill() {
        process.kill();
    }

    /** Its sockets stay open, and nothing is answered. */
    public void freeze() {
        process.signal("STOP");
    }

    public void thaw() {
        process.signal("CONT");
    }

    @Override
    public void close() {
        process.close();
    }

    private static String run(List<String> launcher, String... command) {
        return Programs.run(
                Stream.concat(launcher.stream(), Stream.of(command)).toArray(String[]::new));
    }
}
