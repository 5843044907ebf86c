package io.github.flinkdirty.store;

import io.github.flinkdirty.config.DirtyConfig;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.util.UserCodeClassLoader;

/**
 * Opens one kind of {@link EntryStore}. List it in {@code
 * META-INF/services/io.github.flinkdirty.store.EntryStoreFactory}.
 *
 * <p>The command line loads it without Flink. So the two methods that take a {@link DirtyConfig}
 * should only hand their arguments to another class, and the rest must not use Flink.
 */
@PublicEvolving
public interface EntryStoreFactory {

    /**
     * Returns the factory for the first of these collector types that has a store.
     *
     * @throws IllegalArgumentException if none has
     */
    static EntryStoreFactory forTypes(List<String> types, ClassLoader classLoader) {
        return Factories.forTypes(types, classLoader);
    }

    /** The type of the collector whose entries the store reads. */
    String type();

    /** How its URLs look, for error messages, such as {@code file:///DIR}. */
    String urlForm();

    /** Whether the URL is one of its kind. */
    boolean accepts(String url);

    /** See {@link EntryStore#open}. */
    EntryStore open(String url, Map<String, String> options) throws IOException;

    /** Opens, for a replay, the store that a collector with these options writes to. */
    EntryStore open(DirtyConfig config, UserCodeClassLoader userCode) throws IOException;

    /** Throws if the options are wrong. It runs where the job is built, and connects to nothing. */
    default void check(DirtyConfig config) {}
}
