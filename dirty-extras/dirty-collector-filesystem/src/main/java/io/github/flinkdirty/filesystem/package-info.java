/** Keeps dirty records as JSON Lines in a folder of any file system, and reads them back. */
@NullMarked
package io.github.flinkdirty.filesystem;

import org.jspecify.annotations.NullMarked;
