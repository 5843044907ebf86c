package io.github.flinkdirty.sql.internal.source;

import io.github.flinkdirty.sql.internal.file.FileLayout;
import io.github.flinkdirty.sql.internal.file.LinesFormatFactory;
import java.util.Map;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.factories.DynamicTableFactory;

/** What a wrapped connector is told of its table. */
class ChangedContext implements DynamicTableFactory.Context {

    private final DynamicTableFactory.Context original;
    private final ResolvedCatalogTable table;

    ChangedContext(
            DynamicTableFactory.Context original,
            ResolvedSchema schema,
            Map<String, String> options) {
        this.original = original;
        this.table =
                new ResolvedCatalogTable(
                        original.getCatalogTable().getOrigin().copy(options), schema);
    }

    @Override
    public ObjectIdentifier getObjectIdentifier() {
        return original.getObjectIdentifier();
    }

    @Override
    public ResolvedCatalogTable getCatalogTable() {
        return table;
    }

    @Override
    public ReadableConfig getConfiguration() {
        return original.getConfiguration();
    }

    @Override
    public ClassLoader getClassLoader() {
        return original.getClassLoader();
    }

    @Override
    public boolean isTemporary() {
        return original.isTemporary();
    }

    /** Also tells the format of raw files how to cut them. */
    static final class OfFiles extends ChangedContext implements LinesFormatFactory.FileContext {
        private final FileLayout layout;

        OfFiles(
                DynamicTableFactory.Context original,
                ResolvedSchema schema,
                Map<String, String> options,
                FileLayout layout) {
            super(original, schema, options);
            this.layout = layout;
        }

        @Override
        public FileLayout layout() {
            return layout;
        }
    }
}
