package io.github.flinkdirty.filesystem;

import io.github.flinkdirty.testing.contract.StoreContract;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreContractTest extends StoreContract {

    @TempDir Path folder;

    @Override
    protected Map<String, String> options() {
        return Managers.options(folder);
    }
}
