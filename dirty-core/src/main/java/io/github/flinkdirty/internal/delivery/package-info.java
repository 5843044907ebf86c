/** From collect() to the collectors: counting, a queue and a thread for each, retries. Not API. */
@NullMarked
package io.github.flinkdirty.internal.delivery;

import org.jspecify.annotations.NullMarked;
