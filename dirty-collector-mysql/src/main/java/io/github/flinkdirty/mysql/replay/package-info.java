/** The earlier names of the replay, which now lives in core and reads any store. */
@NullMarked
package io.github.flinkdirty.mysql.replay;

import org.jspecify.annotations.NullMarked;
