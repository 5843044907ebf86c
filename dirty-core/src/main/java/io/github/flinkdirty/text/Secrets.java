package io.github.flinkdirty.text;

import java.util.regex.Pattern;
import org.apache.flink.annotation.PublicEvolving;

/** Keeps passwords out of messages. */
@PublicEvolving
public final class Secrets {

    private static final String HIDDEN = "******";
    private static final Pattern SECRET_KEY =
            Pattern.compile(
                    "(?i).*(password|secret|token|credential|api.?key|jaas|keystore.key|user.info).*"
                            // A map that is given as one value may hold any of them.
                            + "|.*\\.properties");
    private static final Pattern URL_PARAMETER =
            Pattern.compile("(?i)((?:password\\d?|pwd)\\s*=)[^&\\s]*");
    private static final Pattern URL_USER_INFO = Pattern.compile("(//[^/:@\\s]*:)\\S*@");

    private Secrets() {}

    /** Returns an option's value as it may be shown. */
    public static String redactOption(String key, String value) {
        return SECRET_KEY.matcher(key).matches() && !key.endsWith("-env")
                ? HIDDEN
                : redactUrls(value);
    }

    /** Whether the URL may have a password before its host, as in {@code //user:password@host}. */
    public static boolean hasUserInfo(String url) {
        return URL_USER_INFO.matcher(url).find();
    }

    /** Hides the passwords of the URLs in a text. */
    public static String redactUrls(String text) {
        String withoutParameters = URL_PARAMETER.matcher(text).replaceAll("$1" + HIDDEN);
        return URL_USER_INFO.matcher(withoutParameters).replaceAll("$1" + HIDDEN + "@");
    }
}
