package io.github.flinkdirty.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.LongSupplier;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.flink.util.ChildFirstClassLoader;
import org.apache.flink.util.FlinkUserCodeClassLoader;
import org.apache.flink.util.UserCodeClassLoader;
import org.junit.jupiter.api.Test;

class JdbcDriversTest {

    @Test
    void releasesTheDriverOfItsJobAndNoOther() throws Exception {
        Job ending = new Job().useDriver();
        Job running = new Job().useDriver();

        ending.end();
        assertThat(ending.registeredDrivers()).isZero();
        assertThat(running.registeredDrivers()).isOne();

        running.end();
        assertThat(running.registeredDrivers()).isZero();
    }

    @Test
    void releasesADriverThatOnlyAnotherJobUsed() throws Exception {
        Job ending = new Job();
        Job running = new Job().useDriver();

        ending.end();
        running.end();

        assertThat(ending.registeredDrivers()).isZero();
    }

    /** A job with its own copy of the library and of the driver. */
    private static final class Job implements UserCodeClassLoader {

        private final List<Runnable> releaseHooks = new ArrayList<>();
        private final ClassLoader loader =
                new ChildFirstClassLoader(
                        Stream.of(JdbcDrivers.class, StubDriver.class)
                                .map(type -> type.getProtectionDomain().getCodeSource())
                                .map(source -> source.getLocation())
                                .toArray(URL[]::new),
                        Job.class.getClassLoader(),
                        new String[0],
                        FlinkUserCodeClassLoader.NOOP_EXCEPTION_HANDLER);

        Job() throws ReflectiveOperationException {
            copyOf(JdbcDrivers.class)
                    .getMethod("releaseWith", UserCodeClassLoader.class)
                    .invoke(null, this);
        }

        Job useDriver() throws ClassNotFoundException {
            copyOf(StubDriver.class);
            return this;
        }

        void end() {
            releaseHooks.forEach(Runnable::run);
        }

        long registeredDrivers() throws ReflectiveOperationException {
            return ((LongSupplier) copyOf(Census.class).getConstructor().newInstance()).getAsLong();
        }

        private Class<?> copyOf(Class<?> type) throws ClassNotFoundException {
            return Class.forName(type.getName(), true, loader);
        }

        @Override
        public ClassLoader asClassLoader() {
            return loader;
        }

        @Override
        public void registerReleaseHookIfAbsent(String name, Runnable hook) {
            releaseHooks.add(hook);
        }
    }

    /** DriverManager shows a driver only to the classes of the same job. */
    public static final class Census implements LongSupplier {
        @Override
        public long getAsLong() {
            return DriverManager.drivers().filter(StubDriver.class::isInstance).count();
        }
    }

    /** Registers itself when its class is initialized, as JDBC asks of every driver. */
    static final class StubDriver implements Driver {

        static {
            try {
                DriverManager.registerDriver(new StubDriver());
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public Connection connect(String url, Properties info) {
            return null;
        }

        @Override
        public boolean acceptsURL(String url) {
            return false;
        }

        @Override
        public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
            return new DriverPropertyInfo[0];
        }

        @Override
        public int getMajorVersion() {
            return 1;
        }

        @Override
        public int getMinorVersion() {
            return 0;
        }

        @Override
        public boolean jdbcCompliant() {
            return false;
        }

        @Override
        public Logger getParentLogger() {
            return Logger.getGlobal();
        }
    }
}
