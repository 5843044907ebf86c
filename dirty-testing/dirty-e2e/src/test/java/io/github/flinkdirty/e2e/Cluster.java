package io.github.flinkdirty.e2e;

import io.github.flinkdirty.testing.Tasks;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.highavailability.nonha.embedded.HaLeadershipControl;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.RpcServiceSharing;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.util.Reference;
import org.awaitility.Awaitility;

/**
 * The MiniCluster of this JVM's tests: two TaskManagers with RPC systems of their own and a
 * JobMaster that can be made to lose its leadership. The default set-up would hide faults of RPC
 * and class loading.
 */
final class Cluster {

    static final MiniCluster FLINK = start();

    private static int taskManagersLost;

    private Cluster() {}

    /** Ends the oldest TaskManager, and starts another in its place. */
    static void loseTaskManager() throws Exception {
        FLINK.terminateTaskManager(taskManagersLost++).get();
        FLINK.startTaskManager();
    }

    static void loseJobMaster(JobID job) throws Exception {
        HaLeadershipControl leadership = FLINK.getHaLeadershipControl().orElseThrow();
        leadership.revokeJobMasterLeadership(job).get();
        leadership.grantJobMasterLeadership(job).get();
    }

    private static MiniCluster start() {
        Awaitility.setDefaultTimeout(Duration.ofMinutes(1));
        Awaitility.setDefaultPollInterval(Duration.ofMillis(20));
        Configuration flink = Tasks.loopback();
        flink.setString("metrics.reporter.last.factory.class", LastValues.class.getName());
        flink.setString("execution.checkpointing.num-retained", "10");
        flink.setString("taskmanager.memory.network.min", "128m");
        flink.setString("taskmanager.memory.network.max", "128m");
        MiniCluster cluster =
                new MiniCluster(
                        new MiniClusterConfiguration.Builder()
                                .setConfiguration(flink)
                                .setNumTaskManagers(2)
                                .setNumSlotsPerTaskManager(4)
                                .setRpcServiceSharing(RpcServiceSharing.DEDICATED)
                                .setCommonBindAddress("127.0.0.1")
                                .setHaServices(MiniCluster.HaServices.WITH_LEADERSHIP_CONTROL)
                                .build(),
                        () -> Reference.owned(loopbackRpc(flink)));
        try {
            cluster.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return cluster;
    }

    /** The MiniCluster gives its metrics endpoint no bind address, which means all interfaces. */
    private static RpcSystem loopbackRpc(Configuration flink) {
        RpcSystem rpc = RpcSystem.load(flink);
        InvocationHandler bindsToLoopback =
                (proxy, method, arguments) -> {
                    Object result = method.invoke(rpc, arguments);
                    return method.getName().equals("remoteServiceBuilder")
                            ? ((RpcSystem.RpcServiceBuilder) result).withBindAddress("127.0.0.1")
                            : result;
                };
        return (RpcSystem)
                Proxy.newProxyInstance(
                        RpcSystem.class.getClassLoader(),
                        new Class<?>[] {RpcSystem.class},
                        bindsToLoopback);
    }
}
