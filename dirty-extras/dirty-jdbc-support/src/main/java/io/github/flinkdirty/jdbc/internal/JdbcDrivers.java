package io.github.flinkdirty.jdbc.internal;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.UserCodeClassLoader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets go of the JDBC drivers in a job's jar, which would pin its class loader for good. */
@Internal
public final class JdbcDrivers {

    private static final Logger LOG = LoggerFactory.getLogger(JdbcDrivers.class);

    private JdbcDrivers() {}

    /** Has the job's drivers released with its class loader. */
    public static void releaseWith(UserCodeClassLoader userCode) {
        ClassLoader loader = userCode.asClassLoader();
        userCode.registerReleaseHookIfAbsent("flink-dirty-jdbc-drivers", () -> release(loader));
    }

    /**
     * Deregisters the drivers that came with the job and stops Connector/J's cleanup thread. That
     * thread is never started again, so this must wait until the class loader is released, and must
     * leave alone a driver from Flink's lib folder.
     */
    private static void release(ClassLoader userCode) {
        // Listing initializes this job's unused copy of a driver that another job has registered.
        // The copy then registers too, but only the next list has it.
        DriverManager.getDrivers();
        for (Driver driver : Collections.list(DriverManager.getDrivers())) {
            ClassLoader owner = driver.getClass().getClassLoader();
            if (isFlinkOrAbove(owner, userCode)) {
                continue;
            }
            try {
                DriverManager.deregisterDriver(driver);
                if (driver.getClass().getName().equals("com.mysql.cj.jdbc.Driver")) {
                    Class.forName("com.mysql.cj.jdbc.AbandonedConnectionCleanupThread", true, owner)
                            .getMethod("uncheckedShutdown")
                            .invoke(null);
                }
            } catch (SQLException | ReflectiveOperationException e) {
                LOG.warn("Could not release {}.", driver.getClass().getName(), e);
            }
        }
    }

    private static boolean isFlinkOrAbove(@Nullable ClassLoader owner, ClassLoader userCode) {
        for (ClassLoader above = userCode.getParent(); above != null; above = above.getParent()) {
            if (above == owner) {
                return true;
            }
        }
        return owner == null || owner == ClassLoader.getSystemClassLoader();
    }
}
