package io.github.flinkdirty.internal.parse;

import io.github.flinkdirty.failure.BadRecordException;
import java.io.IOException;
import java.math.BigDecimal;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonStreamContext;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.TreeNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.util.JsonParserDelegate;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of one message. It refuses what follows the first value, and an object or array that
 * is read as a scalar; and it shows each value to its {@link Shape}.
 */
final class CheckingParser extends JsonParserDelegate {

    private static final int MANY_DIGITS = 1000;

    /** The objects and arrays that are open, if there is a shape. */
    private @Nullable Level level;

    private @Nullable Shape next;
    private final @Nullable Shape root;
    private final boolean shaped;
    private int depth;
    private boolean started;

    CheckingParser(JsonParser parser, @Nullable Shape shape) {
        super(parser);
        this.next = shape;
        this.shaped = shape != null && shape.seesAll();
        this.root = shape;
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        JsonToken token = delegate.nextToken();
        if (token == null) {
            return null;
        }
        started = true;
        if (token.isStructStart() && ++depth > Fitting.MAX_DEPTH) {
            throw new BadRecordException(
                    "The message is nested deeper than " + Fitting.MAX_DEPTH + " levels.");
        } else if (token.isStructEnd()) {
            depth--;
        }
        if (shaped) {
            follow(token);
        }
        return token;
    }

    @Override
    public @Nullable String nextFieldName() throws IOException {
        return nextToken() == JsonToken.FIELD_NAME ? delegate.currentName() : null;
    }

    /** Flink would take the bracket for the value, and the members for columns of the row. */
    @Override
    public String getText() throws IOException {
        JsonToken token = delegate.currentToken();
        if (token != null && token.isStructStart()) {
            throw TypedNodes.misplaced();
        }
        String text = delegate.getText();
        if (root != null && token == JsonToken.VALUE_STRING && mayBeHugeNumber(text)) {
            showAlone(text);
        }
        return text;
    }

    @Override
    public BigDecimal getDecimalValue() throws IOException {
        BigDecimal number = delegate.getDecimalValue();
        if (Math.abs((long) number.scale()) > MANY_DIGITS
                || delegate.getTextLength() > MANY_DIGITS) {
            showAlone(delegate.getText());
        }
        return number;
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals") // Jackson's signature.
    public <T extends TreeNode> T readValueAsTree() throws IOException {
        return getCodec().readTree(this);
    }

    @Override
    public void close() throws IOException {
        try (JsonParser rest = delegate) {
            if (started && depth == 0 && rest.nextToken() != null) {
                throw new BadRecordException(Fitting.UNREAD_REST);
            }
        }
    }

    /** It stops at the first sign of a word or a date, which most texts have early. */
    private static boolean mayBeHugeNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == 'e' || next == 'E') {
                return true;
            } else if ((next >= 'A' && next <= 'z')
                    || (next == '-' && i > 0 && text.charAt(i - 1) > ' ')) {
                return false;
            }
        }
        return text.length() > MANY_DIGITS;
    }

    /** Finds the shape of the current value, if the tokens are not being followed. */
    private void showAlone(String text) {
        Shape shape = shaped ? null : shapeIn(delegate.getParsingContext());
        if (shape != null) {
            shape.text(text);
        }
    }

    private @Nullable Shape shapeIn(JsonStreamContext context) {
        if (context.inRoot()) {
            return root;
        }
        Shape outer = shapeIn(context.getParent());
        if (outer == null) {
            return null;
        }
        return context.inArray()
                ? outer.element(context.getCurrentIndex())
                : outer.member(context.getCurrentName());
    }

    private void follow(JsonToken token) throws IOException {
        Level open = level;
        if (open != null && token.isStructEnd()) {
            level = open.outer;
        } else if (open != null && token == JsonToken.FIELD_NAME) {
            next = open.shape == null ? null : open.shape.member(delegate.currentName());
        } else {
            Shape shape = open != null && open.isArray ? open.nextElement() : next;
            if (token.isStructStart()) {
                level = new Level(open, shape, token == JsonToken.START_ARRAY);
            } else if (shape != null && token != JsonToken.VALUE_NULL) {
                shape.text(delegate.getText());
            }
        }
    }

    private static final class Level {
        final @Nullable Level outer;
        final @Nullable Shape shape;
        final boolean isArray;
        private int elements;

        Level(@Nullable Level outer, @Nullable Shape shape, boolean isArray) {
            this.outer = outer;
            this.shape = shape;
            this.isArray = isArray;
            if (shape != null) {
                shape.open();
            }
        }

        @Nullable Shape nextElement() {
            return shape == null ? null : shape.element(elements++);
        }
    }
}
