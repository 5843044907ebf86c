/** Knowledge of JDBC drivers, shared by the MySQL collector and the JDBC sink. Not API. */
@NullMarked
package io.github.flinkdirty.jdbc.internal;

import org.jspecify.annotations.NullMarked;
