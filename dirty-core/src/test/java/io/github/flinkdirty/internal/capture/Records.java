package io.github.flinkdirty.internal.capture;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.variant.Variant;

/** Records of other libraries, with one field each. */
public final class Records {

    private Records() {}

    /** Avro does not hold a value to its schema until it writes it. */
    public static GenericRecord avro(String name, Object value) {
        Schema schema = SchemaBuilder.record("R").fields().requiredString(name).endRecord();
        GenericRecord record = new GenericData.Record(schema);
        record.put(name, value);
        return record;
    }

    public static DynamicMessage protobuf(String name, String value)
            throws DescriptorValidationException {
        FieldDescriptorProto.Builder field =
                FieldDescriptorProto.newBuilder()
                        .setName(name)
                        .setNumber(1)
                        .setType(FieldDescriptorProto.Type.TYPE_STRING);
        FileDescriptorProto file =
                FileDescriptorProto.newBuilder()
                        .addMessageType(DescriptorProto.newBuilder().setName("M").addField(field))
                        .build();
        Descriptor type =
                FileDescriptor.buildFrom(file, new FileDescriptor[0]).getMessageTypes().get(0);
        return DynamicMessage.newBuilder(type).setField(type.getFields().get(0), value).build();
    }

    public static Object shadedTree(String json) throws IOException {
        return new ObjectMapper().readTree(json);
    }

    /** A row class from outside Flink with one column, {@code ssn}, whose name is in an index. */
    public static RowData connectorRow(String value) {
        return new ConnectorRow(Map.of("ssn", 0), List.of(value));
    }

    private record ConnectorRow(Map<String, Integer> header, List<String> columns)
            implements RowData {

        @Override
        public int getArity() {
            return columns.size();
        }

        @Override
        public RowKind getRowKind() {
            return RowKind.INSERT;
        }

        @Override
        public boolean isNullAt(int column) {
            return false;
        }

        @Override
        public StringData getString(int column) {
            return StringData.fromString(columns.get(column));
        }

        @Override
        public void setRowKind(RowKind kind) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean getBoolean(int column) {
            throw new UnsupportedOperationException();
        }

        @Override
        public byte getByte(int column) {
            throw new UnsupportedOperationException();
        }

        @Override
        public short getShort(int column) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int getInt(int column) {
            throw new UnsupportedOperationException();
        }

        @Override
        public long getLong(int column) {
            throw new UnsupportedOperationException();
        }

        @Override
        public float getFloat(int column) {
            throw new UnsupportedOperationException();
        }

        @Override
        public double getDouble(int column) {
            throw new UnsupportedOperationException();
        }

        @Override
        public DecimalData getDecimal(int column, int precision, int scale) {
            throw new UnsupportedOperationException();
        }

        @Override
        public TimestampData getTimestamp(int column, int precision) {
            throw new UnsupportedOperationException();
        }

        @Override
        public <T> RawValueData<T> getRawValue(int column) {
            throw new UnsupportedOperationException();
        }

        @Override
        public byte[] getBinary(int column) {
            throw new UnsupportedOperationException();
        }

        @Override
        public ArrayData getArray(int column) {
            throw new UnsupportedOperationException();
        }

        @Override
        public MapData getMap(int column) {
            throw new UnsupportedOperationException();
        }

        @Override
        public RowData getRow(int column, int arity) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Variant getVariant(int column) {
            throw new UnsupportedOperationException();
        }
    }
}
