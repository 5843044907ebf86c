package io.github.flinkdirty.mysql.internal;

import io.github.flinkdirty.jdbc.internal.DriverDefaults;
import java.sql.Connection;
import java.util.Properties;
import org.apache.flink.annotation.Internal;

/**
 * What our statements count on in every connection to the entry tables, whatever the server's
 * defaults, its {@code init_connect} and the URL say.
 *
 * <p>They are properties of the driver and not a statement of ours, for two reasons. The driver
 * reads {@code sql_mode} once, to know how to escape text. And for a URL with several hosts it
 * opens connections that we never see.
 */
@Internal
public final class SessionSettings {

    /** It is set through JDBC, because MySQL and MariaDB name its variable differently. */
    public static final int ISOLATION = Connection.TRANSACTION_REPEATABLE_READ;

    private static final String VARIABLES =
            String.join(
                    ",",
                    // Turning it on also ends a transaction that init_connect has left open.
                    "autocommit=0",
                    "autocommit=1",
                    // A commit must neither start a transaction nor close the connection.
                    "completion_type='NO_CHAIN'",
                    // A value that does not fit is an error, and no mode changes the grammar.
                    "sql_mode='STRICT_TRANS_TABLES,NO_ENGINE_SUBSTITUTION'",
                    // In UTC no hour is ambiguous.
                    "time_zone='+00:00'",
                    // Some errors are known only by their text.
                    "lc_messages='en_US'",
                    // A repeated insert is harmless only if its key is checked.
                    "unique_checks=1",
                    // These would refuse a query, or shorten or blur its result without a word.
                    "sql_safe_updates=0",
                    "sql_big_selects=1",
                    "sql_select_limit=18446744073709551615",
                    "max_sort_length=1024",
                    "div_precision_increment=4");

    private SessionSettings() {}

    /** The driver lets these override the URL. The URL's other session variables are kept. */
    public static Properties driverProperties(String url) {
        Properties properties = new Properties();
        DriverDefaults.setSessionVariables(properties, url, VARIABLES);
        // The cache may hold the sql_mode of somebody else's connection to this URL.
        properties.setProperty("cacheServerConfiguration", "false");
        // With another encoding, text would be stored or read with question marks.
        properties.setProperty("connectionCollation", "utf8mb4_general_ci");
        properties.setProperty("characterEncoding", "UTF-8");
        properties.setProperty("characterSetResults", "UTF-8");
        // An update that finds its row and changes nothing must not pass for one that found none.
        properties.setProperty("useAffectedRows", "false");
        properties.setProperty("maxRows", "-1");
        return properties;
    }
}
