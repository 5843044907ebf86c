package io.github.flinkdirty.jdbc;

import java.io.Serializable;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.apache.flink.annotation.PublicEvolving;

/** Sets the parameters of a statement from a record. */
@PublicEvolving
@FunctionalInterface
public interface Binder<T> extends Serializable {

    /**
     * Sets every parameter. It may be called more than once for a record. If it throws because of
     * the record, as on an unexpected null, the record is dirty; the classifier decides, as for a
     * function.
     *
     * <p>On MariaDB 10, MySQL's driver drops the fractions of a second from a time, unless it is
     * set as text.
     */
    void bind(PreparedStatement statement, T record) throws SQLException;
}
