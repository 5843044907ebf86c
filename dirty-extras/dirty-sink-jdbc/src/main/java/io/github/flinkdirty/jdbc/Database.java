package io.github.flinkdirty.jdbc;

import io.github.flinkdirty.internal.jdbc.DriverDefaults;
import io.github.flinkdirty.internal.jdbc.SqlErrors;
import io.github.flinkdirty.internal.text.Secrets;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;

/** How to connect to the sink's database. */
final class Database implements Serializable {

    private static final long serialVersionUID = 1L;

    private final String url;
    private final Properties credentials;
    private final Duration timeout;

    Database(String url, Properties credentials, Duration timeout) {
        this.url = url;
        this.credentials = (Properties) credentials.clone();
        this.timeout = timeout;
    }

    /** Returns a connection with time-outs and without autocommit. */
    Connection connect(ClassLoader userCode) throws SQLException {
        Connection connection;
        try {
            connection = driver(userCode).connect(url, properties());
        } catch (SQLException e) {
            throw SqlErrors.withoutPasswords(e, url);
        }
        try {
            MysqlSession.prepare(connection);
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Not through DriverManager, which sees a job's driver only if that job came first. */
    private Driver driver(ClassLoader userCode) throws SQLException {
        for (Driver driver : ServiceLoader.load(Driver.class, userCode)) {
            if (driver.acceptsURL(url)) {
                return driver;
            }
        }
        throw new SQLException(
                "No JDBC driver on the class path accepts "
                        + this
                        + ". Add the driver; in a shaded jar, merge the files in"
                        + " META-INF/services.");
    }

    private Properties properties() {
        // No server-side statements: with them MySQL names the column in fewer of its errors.
        Properties properties = DriverDefaults.of(url, timeout, Map.of());
        properties.putAll(credentials);
        return properties;
    }

    @Override
    public String toString() {
        return Secrets.redactUrls(url);
    }
}
