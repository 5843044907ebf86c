package io.github.flinkdirty.internal.parse;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.metrics.Meter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.metrics.View;
import org.apache.flink.util.UserCodeClassLoader;
import org.jspecify.annotations.Nullable;

/**
 * The context of a schema and of its fresh copies. Flink keeps the first metric of a name and warns
 * of each other, so here a name is registered once, and reports what the newest copy has given.
 */
final class RepeatableContext implements DeserializationSchema.InitializationContext {

    private final DeserializationSchema.InitializationContext context;
    private @Nullable MetricGroup metrics;

    RepeatableContext(DeserializationSchema.InitializationContext context) {
        this.context = context;
    }

    @Override
    public MetricGroup getMetricGroup() {
        if (metrics == null) {
            metrics = repeatable(context.getMetricGroup());
        }
        return metrics;
    }

    @Override
    public UserCodeClassLoader getUserCodeClassLoader() {
        return context.getUserCodeClassLoader();
    }

    private static MetricGroup repeatable(MetricGroup group) {
        Map<List<Object>, Object> known = new ConcurrentHashMap<>();
        return proxy(
                MetricGroup.class,
                List.of(),
                (self, method, arguments) -> {
                    if (method.getName().equals("addGroup")) {
                        MetricGroup child = (MetricGroup) forward(group, method, arguments);
                        return known.computeIfAbsent(List.of(arguments), any -> repeatable(child));
                    } else if (!Metric.class.isAssignableFrom(method.getReturnType())) {
                        return forward(group, method, arguments);
                    }
                    Metric metric =
                            arguments.length == 2 ? (Metric) arguments[1] : new SimpleCounter();
                    String name = String.valueOf(arguments[0]);
                    Object earlier = known.get(List.of(method.getReturnType(), name));
                    if (earlier == null) {
                        Newest newest = new Newest(metric);
                        known.put(List.of(method.getReturnType(), name), newest);
                        newest.register(group, name);
                    } else {
                        ((Newest) earlier).replace(metric);
                    }
                    return metric;
                });
    }

    private static Object forward(Object target, Method method, Object[] arguments)
            throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private static <T> T proxy(Class<T> type, List<Class<?>> also, InvocationHandler handler) {
        Class<?>[] types = Stream.concat(Stream.of(type), also.stream()).toArray(Class<?>[]::new);
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), types, handler));
    }

    /** Stands for a metric of whichever copy is in use. A counter goes on from the last one. */
    private static final class Newest implements InvocationHandler {
        private volatile Metric metric;

        Newest(Metric metric) {
            this.metric = metric;
        }

        void register(MetricGroup group, String name) {
            List<Class<?>> view = metric instanceof View ? List.of(View.class) : List.of();
            if (metric instanceof Counter) {
                group.counter(name, proxy(Counter.class, view, this));
            } else if (metric instanceof Meter) {
                group.meter(name, proxy(Meter.class, view, this));
            } else if (metric instanceof Histogram) {
                group.histogram(name, proxy(Histogram.class, view, this));
            } else {
                Gauge<?> gauge = proxy(Gauge.class, view, this);
                group.gauge(name, gauge);
            }
        }

        void replace(Metric next) {
            if (next instanceof Counter && !next.equals(metric)) {
                ((Counter) next).inc(((Counter) metric).getCount());
            }
            metric = next;
        }

        @Override
        public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
            // Reporters keep metrics in maps.
            if (method.getName().equals("equals")) {
                return self == arguments[0];
            }
            return forward(method.getName().equals("hashCode") ? this : metric, method, arguments);
        }
    }
}
