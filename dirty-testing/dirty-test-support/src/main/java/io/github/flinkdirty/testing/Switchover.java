package io.github.flinkdirty.testing;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;

/**
 * One database on two real servers behind one address, as in a managed cluster. The primary can be
 * demoted: its connections stay open, and new ones reach the other server.
 */
public final class Switchover implements AutoCloseable {

    private final TestDatabase demoted;
    private final TestDatabase promoted;
    private final TcpProxy address;

    /** The given server is the first primary, and the shared one the second. */
    public Switchover(Mysqld primary) throws IOException {
        demoted = primary.server().newDatabase();
        promoted = new TestDatabase(MysqlServer.shared(), demoted.name());
        promoted.ordinaryAccount();
        address = demoted.proxy();
    }

    /** The address, with an account that both servers know. */
    public String url() {
        return demoted.url(address) + "&" + demoted.ordinaryAccount();
    }

    public TestDatabase firstPrimary() {
        return demoted;
    }

    public TestDatabase secondPrimary() {
        return promoted;
    }

    /** Makes the first server read-only, copies what it has, and moves the address. */
    public void demote() throws SQLException {
        demoted.execute("SET GLOBAL read_only = 1");
        try (Connection from = demoted.connect();
                Connection to = promoted.connect()) {
            // A view may name any table, and a view that sorts after it.
            for (String name :
                    demoted.rows(
                            "SELECT table_name FROM information_schema.tables WHERE table_schema ="
                                    + " DATABASE() ORDER BY table_type, table_name DESC")) {
                copy(name, from, to);
            }
        }
        address.redirect(MysqlServer.shared());
    }

    @Override
    public void close() throws IOException {
        address.close();
        demoted.execute("SET GLOBAL read_only = 0");
        demoted.close();
        promoted.close();
    }

    private void copy(String name, Connection from, Connection to) throws SQLException {
        String definition;
        try (Statement query = from.createStatement();
                ResultSet row = query.executeQuery("SHOW CREATE TABLE " + name)) {
            row.next();
            definition = row.getString(2);
        }
        promoted.execute(definition);
        if (!definition.startsWith("CREATE TABLE")) {
            return;
        }
        try (Statement query = from.createStatement();
                ResultSet row = query.executeQuery("SELECT * FROM " + name)) {
            int columns = row.getMetaData().getColumnCount();
            String values = String.join(",", Collections.nCopies(columns, "?"));
            try (PreparedStatement insert =
                    to.prepareStatement("INSERT INTO " + name + " VALUES (" + values + ")")) {
                while (row.next()) {
                    for (int i = 1; i <= columns; i++) {
                        insert.setObject(i, row.getObject(i));
                    }
                    insert.executeUpdate();
                }
            }
        }
    }
}
