package io.github.flinkdirty.mysql;

import io.github.flinkdirty.testing.TestDatabase;

/** MariaDB plans the same statements differently. */
class LargeStoreOnMariaDbTest extends LargeStoreTest {

    @Override
    TestDatabase createDatabase() {
        return TestDatabase.createOnMariaDb();
    }
}
