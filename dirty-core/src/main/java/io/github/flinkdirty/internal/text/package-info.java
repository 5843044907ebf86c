/** Reading lines, names, shares and cause chains. Not API. */
@NullMarked
package io.github.flinkdirty.internal.text;

import org.jspecify.annotations.NullMarked;
