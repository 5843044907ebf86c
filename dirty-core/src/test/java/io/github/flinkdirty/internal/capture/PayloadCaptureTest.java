package io.github.flinkdirty.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.Envelope;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

class PayloadCaptureTest {

    private static final RowType ROW_TYPE =
            (RowType)
                    DataTypes.ROW(
                                    DataTypes.FIELD("id", DataTypes.BIGINT()),
                                    DataTypes.FIELD("name", DataTypes.STRING()),
                                    DataTypes.FIELD("note", DataTypes.STRING()),
                                    DataTypes.FIELD("day", DataTypes.DATE()),
                                    DataTypes.FIELD("must", DataTypes.INT().notNull()))
                            .getLogicalType();

    private static final GenericRowData ROW =
            GenericRowData.of(
                    42L,
                    StringData.fromString("Ann"),
                    StringData.fromString("longer than a slot"),
                    19_000,
                    null);

    static class Node {
        String name;
        LocalDateTime at;
        Node other;
    }

    record Point(int x, double y) {}

    @Test
    void bytesAreCopiedAsTheyAre() {
        byte[] reused = {(byte) 0xFF, (byte) 0xFE, 0};
        Payload payload = new PayloadCapture(100, null).capture(reused);
        reused[0] = 1;
        DirtyDataEntry entry = entryOf(payload);
        assertThat(entry.getPayload()).containsExactly(0xFF, 0xFE, 0);
        assertThat(entry.getDirtyContent()).isEqualTo("0xFFFE00");
    }

    @Test
    void longPayloadIsCutOnACharacterAndMarkedWithItsTrueSize() {
        DirtyDataEntry entry = entryOf(new PayloadCapture(10, null).capture("😀".repeat(5)));
        assertThat(entry.isCut()).isTrue();
        assertThat(entry.getDirtyContent()).isEqualTo("😀😀...[cut from 20 bytes]");
        assertThat(entryOf(new PayloadCapture(4, null).capture(List.of(1, 2, 3))).getDirtyContent())
                .isEqualTo("[1,2...[cut from 7 bytes]");
    }

    @Test
    void rowsTuplesAndObjectsShowTheirValues() {
        Row named = Row.withNames(RowKind.DELETE);
        named.setField("id", 7);
        Node pojo = new Node();
        pojo.name = "😀";
        pojo.at = LocalDateTime.of(2024, 2, 29, 12, 30);

        assertThat(render(Row.of(1, "a", null))).isEqualTo("{'f0':1,'f1':'a','f2':null}");
        assertThat(render(named)).isEqualTo("{'$kind':'-D','id':7}");
        assertThat(render(Tuple2.of(new int[] {1}, Map.of("k", new BigDecimal("1.50")))))
                .isEqualTo("{'f0':[1],'f1':{'k':1.50}}");
        assertThat(render(pojo)).isEqualTo("{'name':'😀','at':'2024-02-29T12:30','other':null}");
        assertThat(render(new Point(1, Double.NaN))).isEqualTo("{'x':1,'y':'NaN'}");
    }

    @Test
    void tableRowsShowTheirValuesWithOrWithoutAType() {
        RowData binary =
                new RowDataSerializer(ROW_TYPE)
                        .toBinaryRow(
                                GenericRowData.of(
                                        42L, ROW.getField(1), ROW.getField(2), 19_000, 5));
        PayloadCapture typed = new PayloadCapture(1000, InternalTypeInfo.of(ROW_TYPE));

        assertThat(render(ROW))
                .isEqualTo("{'f0':42,'f1':'Ann','f2':'longer than a slot','f3':19000,'f4':null}");
        assertThat(render(binary))
                .isEqualTo("{'f0':42,'f1':'Ann','f2':'longer than a slot','f3':19000,'f4':5}");
        assertThat(render(typed, ROW))
                .isEqualTo(
                        "{'id':42,'name':'Ann','note':'longer than a"
                                + " slot','day':'2022-01-08','must':null}");
        assertThat(render(typed, binary))
                .isEqualTo(
                        "{'id':42,'name':'Ann','note':'longer than a"
                                + " slot','day':'2022-01-08','must':5}");
    }

    @Test
    void objectsThatReferToEachOtherAreStored() {
        Node first = new Node();
        first.name = "a";
        first.other = new Node();
        first.other.other = first;
        assertThat(render(first))
                .isEqualTo(
                        "{'name':'a','at':null,'other':{'name':null,'at':null,'other':'<cycle>'}}");
    }

    @Test
    void deepOrHostileObjectsNeverThrow() {
        Node deep = new Node();
        for (int i = 0; i < 100_000; i++) {
            Node outer = new Node();
            outer.other = deep;
            deep = outer;
        }
        Object hostile =
                new Thread() {
                    @Override
                    public String toString() {
                        throw new IllegalStateException();
                    }
                };
        assertThat(render(deep)).contains("<cut>");
        assertThat(render(hostile)).contains("could not be rendered");
    }

    @Test
    void causeIgnoresMessagesAndLongMessagesKeepTheirRoot() {
        EntryAssembler assembler = new EntryAssembler("", "", "", null);
        List<DirtyDataEntry> entries =
                Stream.of("a", "b".repeat(70_000))
                        .map(text -> new IOException(text, new ArithmeticException("root")))
                        .map(
                                error ->
                                        assembler.assemble(
                                                new PendingEntry(
                                                        Payload.NONE,
                                                        Envelope.NONE,
                                                        error,
                                                        null,
                                                        null,
                                                        null)))
                        .toList();
        assertThat(entries.get(1).getCause().getFingerprint())
                .isEqualTo(entries.get(0).getCause().getFingerprint());
        assertThat(entries.get(1).getMessage())
                .hasSizeLessThanOrEqualTo(8000)
                .contains("[cut from 70000 chars]")
                .endsWith("root");
    }

    private static String render(Object record) {
        return render(new PayloadCapture(1 << 20, null), record);
    }

    private static String render(PayloadCapture capture, Object record) {
        return entryOf(capture.capture(record)).getDirtyContent().replace('"', '\'');
    }

    private static DirtyDataEntry entryOf(Payload payload) {
        return new EntryAssembler("", "", "", null)
                .assemble(new PendingEntry(payload, Envelope.NONE, null, null, null, null));
    }
}
