package io.github.flinkdirty.internal.parse;

import io.github.flinkdirty.failure.BadRecordException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Checks that bytes are exactly one Avro value, and allocates nothing for what they claim. Avro's
 * own reader believes every length, and its way of skipping believes the sizes of blocks.
 */
final class AvroWalk {

    /** Nulls and empty records take no bytes, so the size of a message is no bound on them. */
    private static final int MAX_EMPTY_ITEMS = 1_000_000;

    private final byte[] bytes;
    private int position;
    private long itemsLeft;

    private AvroWalk(byte[] bytes) {
        this.bytes = bytes;
        this.itemsLeft = (long) bytes.length + MAX_EMPTY_ITEMS;
    }

    /** Throws a {@link BadRecordException} if they are not. */
    static void check(byte[] bytes, AvroLayout layout, @Nullable Shape shape) {
        AvroWalk walk = new AvroWalk(bytes);
        walk.value(layout, shape, 0);
        if (walk.position < bytes.length) {
            throw new BadRecordException(Fitting.UNREAD_REST);
        }
    }

    /** The methods that recurse are kept small, as a compiled frame grows with its method. */
    private void value(AvroLayout declared, @Nullable Shape shape, int depth) {
        require(depth <= Fitting.MAX_DEPTH, "is nested too deeply");
        AvroLayout layout = declared.kind == AvroLayout.Kind.UNION ? branchOf(declared) : declared;
        if (layout.kind == AvroLayout.Kind.RECORD) {
            record(layout, shape, depth);
        } else if (layout.kind == AvroLayout.Kind.ARRAY || layout.kind == AvroLayout.Kind.MAP) {
            items(layout, shape, depth);
        } else {
            scalar(layout, shape);
        }
    }

    /** Avro allows no union directly within another. */
    private AvroLayout branchOf(AvroLayout union) {
        long branch = number();
        require(branch >= 0 && branch < union.parts.size(), "names no branch of a union");
        return union.parts.get((int) branch);
    }

    private void scalar(AvroLayout layout, @Nullable Shape shape) {
        switch (layout.kind) {
            case STRING:
            case BYTES:
                skip(number(), shape);
                break;
            case FIXED:
                skip(layout.fixedSize, shape);
                break;
            case INT:
            case LONG:
                long number = number();
                if (shape != null) {
                    shape.text(Long.toString(number));
                }
                break;
            case ENUM:
                number();
                break;
            case BOOLEAN:
                skip(1, null);
                break;
            case FLOAT:
                skip(Float.BYTES, null);
                break;
            case DOUBLE:
                skip(Double.BYTES, null);
                break;
            default:
                // A null takes no bytes.
                break;
        }
    }

    private void record(AvroLayout layout, @Nullable Shape shape, int depth) {
        if (shape != null) {
            shape.open();
        }
        for (int i = 0; i < layout.parts.size(); i++) {
            Shape field = shape == null ? null : shape.member(layout.fieldNames.get(i));
            value(layout.parts.get(i), field, depth + 1);
        }
    }

    private void items(AvroLayout layout, @Nullable Shape shape, int depth) {
        boolean isMap = layout.kind == AvroLayout.Kind.MAP;
        Shape item = shape == null ? null : isMap ? shape.member("") : shape.element(0);
        for (long count = number(); count != 0; count = number()) {
            // A negative count is followed by the size of its block.
            boolean sized = count < 0;
            long size = sized ? number() : 0;
            int start = position;
            count = sized ? -count : count;
            require(count > 0 && count <= itemsLeft, "claims more items than it can hold");
            itemsLeft -= count;
            for (long i = 0; i < count; i++) {
                if (isMap) {
                    skip(number(), null);
                }
                value(layout.parts.get(0), item, depth + 1);
            }
            require(!sized || size == position - start, "gives a block a wrong size");
        }
    }

    private void skip(long length, @Nullable Shape shape) {
        require(length >= 0 && length <= bytes.length - position, "ends within a value");
        if (shape != null) {
            shape.bytes(ByteBuffer.wrap(bytes, position, (int) length));
        }
        position += (int) length;
    }

    /** Seven bits a byte, lowest first, with the sign in the lowest bit. */
    private long number() {
        long bits = 0;
        for (int shift = 0; ; shift += 7) {
            require(position < bytes.length, "ends within a value");
            require(shift < Long.SIZE, "has a number of more than 64 bits");
            byte next = bytes[position++];
            bits |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return (bits >>> 1) ^ -(bits & 1);
            }
        }
    }

    private static void require(boolean condition, String fault) {
        if (!condition) {
            throw new BadRecordException("The message is no Avro record: it " + fault + ".");
        }
    }
}
