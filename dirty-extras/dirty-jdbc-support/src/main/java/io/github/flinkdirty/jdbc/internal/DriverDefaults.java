package io.github.flinkdirty.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** The connection properties that we set, so that a URL needs no parameters. */
@Internal
public final class DriverDefaults {

    private static final Pattern SESSION_VARIABLES =
            Pattern.compile("[?&]sessionVariables=([^&]*)");

    private DriverDefaults() {}

    /** Adds the caller's own, and leaves out what the URL sets: a property would override it. */
    public static Properties of(String url, Duration timeout, Map<String, String> own) {
        Properties properties = new Properties();
        properties.putAll(own);
        if (url.startsWith("jdbc:postgresql")) {
            setTimeouts(properties, Math.max(1, timeout.toSeconds()));
        } else if (url.startsWith("jdbc:mariadb")) {
            setTimeouts(properties, timeout.toMillis());
        } else if (url.startsWith("jdbc:mysql")) {
            setTimeouts(properties, timeout.toMillis());
            properties.setProperty("rewriteBatchedStatements", "true");
            // Saves asking the server before each statement whether the session is read-only.
            // So would useLocalSessionState, with which the driver takes autocommit to be on.
            properties.setProperty("readOnlyPropagatesToServer", "false");
        }
        properties.keySet().removeIf(key -> url.contains(key + "="));
        return properties;
    }

    /**
     * Has Connector/J set variables, such as {@code a=1,b=2}, as it connects. The property replaces
     * the URL's parameter, so it repeats the URL's own variables before these.
     */
    public static void setSessionVariables(Properties properties, String url, String variables) {
        Matcher own = SESSION_VARIABLES.matcher(url);
        String first = own.find() ? URLDecoder.decode(own.group(1), UTF_8) + "," : "";
        properties.setProperty("sessionVariables", first + variables);
    }

    private static void setTimeouts(Properties properties, long inTheDriversUnit) {
        properties.setProperty("connectTimeout", Long.toString(inTheDriversUnit));
        properties.setProperty("socketTimeout", Long.toString(inTheDriversUnit));
    }
}
