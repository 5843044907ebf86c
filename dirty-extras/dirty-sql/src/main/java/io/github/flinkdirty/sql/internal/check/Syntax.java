package io.github.flinkdirty.sql.internal.check;

/** How a stock format writes values, and where in a message it puts a row. */
enum Syntax {
    JSON,
    CSV,
    AVRO,
    RAW,
    OTHER;

    static Syntax of(String format) {
        if (format.equals("json") || (isChangelog(format) && format.endsWith("-json"))) {
            return JSON;
        }
        switch (format) {
            case "csv":
                return CSV;
            case "avro":
            case "avro-confluent":
            case "debezium-avro-confluent":
                return AVRO;
            case "raw":
                return RAW;
            default:
                return OTHER;
        }
    }

    /** Whether rows stand in an envelope, as old and new images. */
    static boolean isChangelog(String format) {
        return format.matches("(debezium|canal|maxwell|ogg)-json|debezium-avro-confluent");
    }
}
